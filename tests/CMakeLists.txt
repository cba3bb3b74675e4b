find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_library(karst_test_paths STATIC support/paths.cpp)
karst_target(karst_test_paths)
target_compile_definitions(karst_test_paths PRIVATE
    KARST_SOURCE_DIR="${PROJECT_SOURCE_DIR}" KARST_PROGRAMS_DIR="${PROJECT_BINARY_DIR}/bin")

# Seconds after which a test counts as hung. The sanitizers make one several times as slow.
if(CMAKE_BUILD_TYPE STREQUAL "Debug")
    set(longest_test 900)
else()
    set(longest_test 300)
endif()

# karst_test(NAME SOURCES ... LIBRARIES ...) adds a test program.
function(karst_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    karst_target(${name})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    # Optimizing a test costs more time than it saves.
    target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-Og>)
    target_link_libraries(${name} PRIVATE
        ${arg_LIBRARIES} karst_test_paths GTest::gmock GTest::gtest_main)
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
        PROPERTIES TIMEOUT ${longest_test} ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

# The programs' own decoders, which are tested without the programs too.
find_package(PkgConfig REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
add_library(karst_program_decoders STATIC fuzz/program_decoders.cpp
    ../adapters/quic/framing.cpp ../adapters/scene/src/mesh_bytes.cpp ../apps/game/messages.cpp
    ../apps/game/password_exchange.cpp)
karst_target(karst_program_decoders)
target_include_directories(karst_program_decoders PRIVATE
    . ../adapters/quic ../adapters/scene/include ../adapters/scene/private ../apps)
target_link_libraries(karst_program_decoders PRIVATE Karst::karst PkgConfig::sodium)

set(library_tests support/meshes.cpp support/property.cpp support/worlds.cpp fuzz/decoders.cpp)
foreach(folder IN ITEMS
        core schema field formula ground erosion edit mesh volume stream persist foliage bodies smoke
        rules net c mover structure water slides splines fuzz)
    file(GLOB found CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*_test.cpp)
    list(APPEND library_tests ${found})
endforeach()
karst_test(karst-tests SOURCES ${library_tests}
    LIBRARIES karst_private karst_program_decoders rapidcheck)

# Tests join and search meshes of a million triangles.
set_source_files_properties(support/meshes.cpp PROPERTIES
    COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-O2>)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
    add_executable(karst-fuzz fuzz/decoders.cpp fuzz/fuzzer.cpp support/worlds.cpp)
    karst_target(karst-fuzz)
    target_include_directories(karst-fuzz PRIVATE .)
    target_link_libraries(karst-fuzz PRIVATE karst_private karst_program_decoders GTest::gmock)
    target_link_options(karst-fuzz PRIVATE -fsanitize=fuzzer)
    # Clang takes over ten minutes to instrument this kernel, which decodes nothing.
    set_source_files_properties(${PROJECT_SOURCE_DIR}/src/mesh/contour.cpp TARGET_DIRECTORY karst
        PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
endif()

add_subdirectory(cross)
add_subdirectory(docs)
add_subdirectory(simulation)

if(KARST_PROGRAMS)
    add_subdirectory(adapters)
    add_subdirectory(adapters/scene)
    add_subdirectory(apps)
    add_subdirectory(apps/sandbox)
    add_subdirectory(csharp)
    add_subdirectory(package)
endif()
