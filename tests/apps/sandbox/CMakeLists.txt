find_package(PNG REQUIRED)
find_package(fmt REQUIRED)

karst_test(sandbox_test
    SOURCES editor_test.cpp controls_test.cpp picture_test.cpp screenshot_test.cpp window_test.cpp
            editor_erosion_test.cpp editor_files_test.cpp editor_level_test.cpp editor_things_test.cpp
            looks_test.cpp screen_test.cpp
    LIBRARIES karst_controls PNG::PNG)
add_dependencies(sandbox_test karst-cli karst-sandbox)

karst_test(effects_test
    SOURCES effects_test.cpp ${PROJECT_SOURCE_DIR}/apps/sandbox/render/camera.cpp
    LIBRARIES karst_effects)

karst_test(form_test
    SOURCES
        form_test.cpp
        formula_box_test.cpp
        ${PROJECT_SOURCE_DIR}/apps/sandbox/edit/editor_context.cpp
        ${PROJECT_SOURCE_DIR}/apps/sandbox/edit/formula_box.cpp
        ${PROJECT_SOURCE_DIR}/apps/sandbox/edit/fields.cpp
    LIBRARIES karst_editor karst_imgui fmt::fmt)
