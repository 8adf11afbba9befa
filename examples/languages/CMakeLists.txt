# A user's project in C, which finds an install. It is no part of Lockstep's own build.
cmake_minimum_required(VERSION 3.22)
project(Digest LANGUAGES C)
find_package(Lockstep REQUIRED)

add_executable(digest digest.c)
target_link_libraries(digest PRIVATE lockstep::c)
