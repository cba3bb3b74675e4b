add_library(karst_editing OBJECT
    actions.cpp
    brush.cpp
    clouds.cpp
    editor_context.cpp
    dialogs.cpp
    edit_mode.cpp
    erosion_dialog.cpp
    fields.cpp
    file_browser.cpp
    foliage_tool.cpp
    footprints.cpp
    form.cpp
    formula_box.cpp
    gizmo.cpp
    input.cpp
    level_commands.cpp
    menu_bar.cpp
    viewport_overlay.cpp
    editor_camera.cpp
    outline.cpp
    panels.cpp
    pickers.cpp
    pour_tool.cpp
    preview.cpp
    region_preview.cpp
    region_tool.cpp
    sculpt_tool.cpp
    sky_section.cpp
    spline_tool.cpp
    stamp_folder.cpp
    stamp_tool.cpp
    editor_state.cpp
    selecting.cpp
    selection_commands.cpp
    thumbnails.cpp
    tile_tool.cpp
    toolbox.cpp
    widgets.cpp)
karst_target(karst_editing)
karst_optimize_lightly(karst_editing)
target_compile_definitions(karst_editing PRIVATE SDL_MAIN_HANDLED)
target_link_libraries(karst_editing PRIVATE
    karst_editor karst_game Karst::import karst_imgui fmt::fmt glm::glm PkgConfig::epoxy SDL2::SDL2)
