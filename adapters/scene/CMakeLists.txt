find_package(fmt REQUIRED)
find_package(tomlplusplus REQUIRED)

add_library(karst_scene
    src/effect_keys.cpp
    src/foliage_keys.cpp
    src/heightmap_keys.cpp
    src/material_keys.cpp
    src/mesh_bytes.cpp
    src/object_keys.cpp
    src/scene.cpp
    src/settings.cpp
    src/smoke_keys.cpp
    src/table.cpp
    src/terrain_keys.cpp
    src/toml_value.cpp
    src/tool_keys.cpp
    src/user_text.cpp
    src/volume_keys.cpp)
add_library(Karst::scene ALIAS karst_scene)
karst_target(karst_scene)
target_include_directories(karst_scene PUBLIC include)
target_link_libraries(karst_scene
    PUBLIC Karst::karst
    PRIVATE Karst::import fmt::fmt tomlplusplus::tomlplusplus)
