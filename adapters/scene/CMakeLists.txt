include(dependencies.cmake)

add_library(karst_scene STATIC
    src/editor_keys.cpp
    src/effect_keys.cpp
    src/field_keys.cpp
    src/foliage_keys.cpp
    src/formula_keys.cpp
    src/heightmap_keys.cpp
    src/material_keys.cpp
    src/mesh_bytes.cpp
    src/object_keys.cpp
    src/scene.cpp
    src/settings.cpp
    src/sky_keys.cpp
    src/spline_keys.cpp
    src/table.cpp
    src/terrain_keys.cpp
    src/toml_value.cpp
    src/tool_keys.cpp
    src/user_text.cpp
    src/volume_keys.cpp)
karst_library(scene REQUIRES karst-import fmt tomlplusplus)
target_include_directories(karst_scene PRIVATE ../disk/private)
target_link_libraries(karst_scene PRIVATE Karst::import fmt::fmt tomlplusplus::tomlplusplus)
# Karst's programs share these. They are not installed, and no part of the API.
target_include_directories(karst_scene PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/private>)
