cmake_minimum_required(VERSION 4.4)
project(flatland_example LANGUAGES CXX)

find_package(flatland REQUIRED)

add_executable(embed_rows embed_rows.cpp)
target_link_libraries(embed_rows PRIVATE flatland::flatland)
