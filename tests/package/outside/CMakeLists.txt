cmake_minimum_required(VERSION 3.25)
project(Game LANGUAGES C CXX)
enable_testing()

if(KARST_URL)
    include(FetchContent)
    FetchContent_Declare(Karst GIT_REPOSITORY ${KARST_URL} GIT_TAG main)
    FetchContent_MakeAvailable(Karst)
else()
    find_package(Karst 1.0 REQUIRED COMPONENTS scene sqlite postgres quic websocket bullet recast)
    add_executable(with_adapters with_adapters.cpp)
    target_link_libraries(with_adapters PRIVATE
        Karst::scene Karst::sqlite Karst::postgres Karst::quic Karst::websocket
        Karst::bullet Karst::recast)
endif()

add_executable(first_dig ../first_dig.cpp)
target_link_libraries(first_dig PRIVATE Karst::karst)
