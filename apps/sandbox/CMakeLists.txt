find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(PNG REQUIRED)
find_package(SDL2 REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)
include(ui/imgui.cmake)

# The texts that embedded.hpp declares, so that the program needs no file beside it.
set(definitions "")
foreach(text IN ITEMS render/shaders/air.glsl render/shaders/depth.glsl render/shaders/ground.glsl
                      render/shaders/daylight.glsl render/shaders/holes.glsl
                      render/shaders/plant.glsl render/shaders/scene_depth.glsl
                      render/shaders/sketch.glsl render/shaders/smoke.glsl
                      render/shaders/smoke_blend.glsl
                      render/shaders/sky.glsl ../../scenes/valley.toml)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${text})
    file(READ ${text} content)
    cmake_path(GET text FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} name)
    string(APPEND definitions "const std::string_view ${name} = R\"text(${content})text\";\n")
endforeach()
configure_file(embedded.cpp.in embedded.cpp @ONLY)

add_executable(karst-sandbox
    ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp
    main.cpp
    options.cpp
    png_file.cpp
    script.cpp
    stage.cpp
    window.cpp
    debug/debug_views.cpp
    debug/smoke_views.cpp
    play/controls.cpp
    play/hand.cpp
    play/play.cpp
    render/camera.cpp
    render/canvas.cpp
    render/coats.cpp
    render/crosshair.cpp
    render/figures.cpp
    render/gpu_foliage.cpp
    render/gpu_mesh_ground.cpp
    render/gpu_piece.cpp
    render/gpu_smoke.cpp
    render/hole_masks.cpp
    render/palette.cpp
    render/patterns.cpp
    render/plant_shapes.cpp
    render/program.cpp
    render/renderer.cpp
    render/shadow_map.cpp
    render/sketch.cpp
    render/smoke_atlas.cpp
    render/tiling_noise.cpp
    render/view.cpp
    ui/ui.cpp)
karst_target(karst-sandbox)
target_include_directories(karst-sandbox PRIVATE ..)
target_compile_definitions(karst-sandbox PRIVATE SDL_MAIN_HANDLED)
target_link_libraries(karst-sandbox PRIVATE
    karst_console karst_game Karst::import CLI11::CLI11 fmt::fmt glm::glm PNG::PNG SDL2::SDL2
    PkgConfig::epoxy karst_imgui)
