lockstep_add_script_test(layout_includes includes.sh ARGS "${PROJECT_SOURCE_DIR}")
