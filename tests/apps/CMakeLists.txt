find_package(nlohmann_json REQUIRED)

karst_test(apps_test
    SOURCES
        arranging_test.cpp
        console_test.cpp
        edit_commands_test.cpp
        erosion_commands_test.cpp
        foliage_commands_test.cpp
        ground_commands_test.cpp
        ground_following_test.cpp
        host_test.cpp
        keep_alive_test.cpp
        level_test.cpp
        mesh_commands_test.cpp
        new_level_test.cpp
        password_test.cpp
        path_commands_test.cpp
        player_commands_test.cpp
        query_commands_test.cpp
        region_commands_test.cpp
        riding_sculpting_test.cpp
        save_log_test.cpp
        server_rules_test.cpp
        smoke_commands_test.cpp
        splines_test.cpp
        structure_commands_test.cpp
        throw_rules_test.cpp
        tile_cutting_test.cpp
        volume_commands_test.cpp
        voxel_commands_test.cpp
        walker_test.cpp
        water_commands_test.cpp
    LIBRARIES karst_console karst_editor nlohmann_json::nlohmann_json)

karst_test(programs_test
    SOURCES
        bake_test.cpp
        bodies_test.cpp
        creatures_test.cpp
        damaged_save_test.cpp
        default_save_test.cpp
        exhaustion_test.cpp
        fleet_test.cpp
        hosting_test.cpp
        inspect_test.cpp
        kill_test.cpp
        outage_test.cpp
        open_door_test.cpp
        returning_player_test.cpp
        run_test.cpp
        save_test.cpp
        serve_test.cpp
        served_smoke_test.cpp
    LIBRARIES Karst::sqlite karst_test_database nlohmann_json::nlohmann_json)
add_dependencies(programs_test karst-cli)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_SOURCE_DIR}/long_tests.cmake)
