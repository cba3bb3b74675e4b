find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(PNG REQUIRED)
find_package(SDL2 REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)
include(scenes.cmake)
include(ui/imgui.cmake)
add_subdirectory(edit)
add_subdirectory(effects)

# The texts that embedded.hpp declares, so that the program needs no file beside it.
set(definitions "")
foreach(text IN ITEMS render/shaders/air.glsl render/shaders/depth.glsl render/shaders/ground.glsl
                      render/shaders/daylight.glsl render/shaders/holes.glsl
                      render/shaders/model.glsl render/shaders/prop.glsl render/shaders/pyramid.glsl
                      render/shaders/plant.glsl render/shaders/scene_depth.glsl
                      render/shaders/sketch.glsl render/shaders/smoke.glsl
                      render/shaders/smoke_blend.glsl render/shaders/smoke_density.glsl
                      render/shaders/smoke_shadow.glsl render/shaders/plain_ground.glsl
                      render/shaders/vertex_light.glsl
                      render/shaders/sky.glsl render/shaders/water.glsl)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${text})
    file(READ ${text} content)
    cmake_path(GET text FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} name)
    string(APPEND definitions "const std::string_view ${name} = R\"text(${content})text\";\n")
endforeach()
configure_file(embedded.cpp.in embedded.cpp @ONLY)

# Apart, so that a test can plug a gamepad into it.
add_library(karst_controls STATIC play/bindings.cpp play/controls.cpp)
karst_target(karst_controls)
karst_optimize_lightly(karst_controls)
target_include_directories(karst_controls PUBLIC .. PRIVATE ${PROJECT_SOURCE_DIR}/adapters/disk/private)
target_compile_definitions(karst_controls PUBLIC SDL_MAIN_HANDLED)
target_link_libraries(karst_controls PUBLIC Karst::scene SDL2::SDL2 PRIVATE fmt::fmt)

add_executable(karst-sandbox
    ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp
    ${CMAKE_CURRENT_BINARY_DIR}/built_in_scenes.cpp
    application.cpp
    frame.cpp
    session_settings.cpp
    main.cpp
    options.cpp
    png_file.cpp
    scene_choice.cpp
    script.cpp
    world_presenter.cpp
    window.cpp
    debug/debug_views.cpp
    debug/ground_views.cpp
    debug/smoke_views.cpp
    debug/stress_view.cpp
    play/held_tool.cpp
    play/play_mode.cpp
    render/camera.cpp
    render/render_target.cpp
    render/object_materials.cpp
    render/lighting.cpp
    render/depth_pyramid.cpp
    render/figures.cpp
    render/gpu_foliage.cpp
    render/gpu_mesh_ground.cpp
    render/gpu_models.cpp
    render/gpu_piece.cpp
    render/gpu_props.cpp
    render/gpu_smoke.cpp
    render/gpu_water.cpp
    render/ground_pass.cpp
    render/hole_masks.cpp
    render/interior_visibility.cpp
    render/layer_stack.cpp
    render/model_mesh.cpp
    render/occlusion.cpp
    render/palette.cpp
    render/patterns.cpp
    render/piece_store.cpp
    render/plant_shapes.cpp
    render/program.cpp
    render/renderer.cpp
    render/shaders.cpp
    render/shadow_map.cpp
    render/debug_draw.cpp
    render/simplified_mesh.cpp
    render/smoke_atlas.cpp
    render/smoke_shadow.cpp
    render/tiling_noise.cpp
    render/view.cpp
    ui/console_panel.cpp
    ui/hud.cpp
    ui/menu.cpp
    ui/screen_text.cpp
    ui/ui.cpp)
karst_target(karst-sandbox)
target_include_directories(karst-sandbox PRIVATE ..)
target_compile_definitions(karst-sandbox PRIVATE SDL_MAIN_HANDLED)
target_link_libraries(karst-sandbox PRIVATE
    karst_console karst_controls karst_editing karst_editor karst_effects karst_game Karst::import CLI11::CLI11
    fmt::fmt glm::glm meshoptimizer::meshoptimizer PNG::PNG SDL2::SDL2
    PkgConfig::epoxy karst_imgui)
