find_package(fmt REQUIRED)

add_library(karst_editor STATIC
    arranging.cpp
    clipboard.cpp
    document.cpp
    folder_listing.cpp
    footing.cpp
    ground_follower.cpp
    groups.cpp
    level.cpp
    level_files.cpp
    level_history.cpp
    level_saving.cpp
    level_splines.cpp
    level_volumes.cpp
    new_level.cpp
    planted_plants.cpp
    recent_files.cpp
    riding_sculpting.cpp
    scene_item.cpp
    sculpted_squares.cpp
    splines.cpp
    tile_cutting.cpp)
karst_target(karst_editor)
karst_optimize_lightly(karst_editor)
target_include_directories(karst_editor
    PUBLIC ${PROJECT_SOURCE_DIR}/apps PRIVATE ${PROJECT_SOURCE_DIR}/adapters/disk/private)
target_link_libraries(karst_editor
    PUBLIC Karst::karst Karst::scene PRIVATE Karst::import karst_mesh_ground fmt::fmt)
