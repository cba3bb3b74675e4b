find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# karst_test(NAME SOURCES ... LIBRARIES ...) adds a test program.
function(karst_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    karst_target(${name})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_compile_definitions(${name} PRIVATE KARST_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    # Optimizing a test costs more time than it saves.
    target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-Og>)
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
        PROPERTIES TIMEOUT 300 ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

karst_test(karst-tests
    SOURCES
        support/meshes.cpp
        support/property.cpp
        support/worlds.cpp
        core/core_test.cpp
        field/codec_test.cpp
        ground/copy_ground_test.cpp
        ground/generator_test.cpp
        ground/ground_test.cpp
        ground/mesh_solid_test.cpp
        ground/patch_test.cpp
        ground/terrain_test.cpp
        ground/tiles_test.cpp
        edit/brush_test.cpp
        edit/collapse_test.cpp
        edit/edit_test.cpp
        edit/materials_test.cpp
        edit/shapes_test.cpp
        edit/stamp_test.cpp
        edit/stroke_test.cpp
        mesh/mesher_test.cpp
        mesh/styles_test.cpp
        volume/body_query_test.cpp
        volume/query_test.cpp
        stream/collision_test.cpp
        stream/levels_test.cpp
        stream/streamer_test.cpp
        persist/authoring_test.cpp
        persist/caps_test.cpp
        persist/damage_test.cpp
        persist/format_test.cpp
        persist/fragments_test.cpp
        persist/game_data_test.cpp
        persist/journal_test.cpp
        persist/layout_change_test.cpp
        persist/no_stall_test.cpp
        persist/pack_test.cpp
        persist/paging_test.cpp
        persist/saver_test.cpp
        persist/volumes_test.cpp
        foliage/placement_test.cpp
        foliage/planting_test.cpp
        foliage/stream_test.cpp
        bodies/object_test.cpp
        smoke/smoke_test.cpp
        rules/all_or_nothing_test.cpp
        rules/balance_test.cpp
        rules/digger_test.cpp
        rules/events_test.cpp
        rules/history_test.cpp
        rules/interior_test.cpp
        rules/player_state_test.cpp
        rules/protection_test.cpp
        net/interest_test.cpp
        net/map_parts_test.cpp
        net/prediction_test.cpp
        net/replication_test.cpp
        net/trust_test.cpp
        c/c_api_test.cpp
        fuzz/decoders.cpp
        fuzz/replay_test.cpp
    LIBRARIES karst_private rapidcheck)

# Tests join and search meshes of a million triangles.
set_source_files_properties(support/meshes.cpp PROPERTIES
    COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-O2>)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
    add_executable(karst-fuzz fuzz/decoders.cpp fuzz/fuzzer.cpp support/worlds.cpp)
    karst_target(karst-fuzz)
    target_include_directories(karst-fuzz PRIVATE .)
    target_link_libraries(karst-fuzz PRIVATE karst_private GTest::gmock)
    target_link_options(karst-fuzz PRIVATE -fsanitize=fuzzer)
    # Clang takes over ten minutes to instrument this kernel, which decodes nothing.
    set_source_files_properties(${PROJECT_SOURCE_DIR}/src/mesh/contour.cpp TARGET_DIRECTORY karst
        PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
endif()

add_subdirectory(cross)
add_subdirectory(simulation)

if(KARST_PROGRAMS)
    add_subdirectory(adapters)
    add_subdirectory(adapters/scene)
    add_subdirectory(apps)
    add_subdirectory(apps/sandbox)
    add_subdirectory(package)
endif()
