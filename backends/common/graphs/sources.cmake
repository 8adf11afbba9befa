# Graphs are the same on omp and hip.
set(LOCKSTEP_GRAPH_SOURCES actions capture_calls captures drawing executable graph lanes launch memory nodes plain_edges plan
    user_objects)
list(TRANSFORM LOCKSTEP_GRAPH_SOURCES REPLACE ".+" "${CMAKE_CURRENT_LIST_DIR}/\\0.cpp")
