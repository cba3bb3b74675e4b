find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(karst_console STATIC
    arguments.cpp
    body_commands.cpp
    command.cpp
    console.cpp
    edit_commands.cpp
    erosion_commands.cpp
    event_commands.cpp
    fields.cpp
    foliage_commands.cpp
    ground_commands.cpp
    history_commands.cpp
    json_output.cpp
    mesh_commands.cpp
    metrics.cpp
    path_commands.cpp
    player_commands.cpp
    query_commands.cpp
    region_commands.cpp
    rule_commands.cpp
    save_commands.cpp
    server_commands.cpp
    shape_reader.cpp
    smoke_commands.cpp
    spline_commands.cpp
    text_output.cpp
    tile_commands.cpp
    volume_commands.cpp
    voxel_commands.cpp
    water_commands.cpp
    words.cpp
    world_commands.cpp)
karst_target(karst_console)
karst_optimize_lightly(karst_console)
target_link_libraries(karst_console
    PUBLIC karst_game
    PRIVATE Karst::import fmt::fmt nlohmann_json::nlohmann_json)
