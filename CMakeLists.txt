cmake_minimum_required(VERSION 3.25)
project(Karst VERSION 0.1.0 LANGUAGES CXX)

option(KARST_PROGRAMS "Build the adapters, karst and karst-sandbox" ${PROJECT_IS_TOP_LEVEL})
option(KARST_TESTS "Build the tests and the examples" OFF)
option(KARST_BENCH "Build karst-bench, which needs OpenVDB and VTK" OFF)
option(KARST_WERROR "Treat the compiler's warnings as errors" OFF)

include(cmake/KarstTargets.cmake)

add_subdirectory(src)
if(KARST_PROGRAMS)
    find_package(PkgConfig REQUIRED)
    foreach(part IN ITEMS adapters/bullet adapters/import adapters/postgres adapters/quic adapters/recast
                          adapters/scene adapters/sqlite apps/game apps/console apps/editor apps/cli
                          apps/sandbox)
        add_subdirectory(${part})
    endforeach()
endif()
if(KARST_TESTS)
    enable_testing()
    add_subdirectory(examples)
    add_subdirectory(tests)
endif()
if(KARST_BENCH)
    add_subdirectory(bench)
endif()
