cmake_minimum_required(VERSION 3.20)
project(BrinkJobsExample LANGUAGES CXX)

find_package(Brink REQUIRED)
add_executable(example example.cpp)
target_link_libraries(example PRIVATE Brink::brink)
