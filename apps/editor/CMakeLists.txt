find_package(fmt REQUIRED)

add_library(karst_editor STATIC document.cpp level.cpp level_files.cpp level_saving.cpp)
karst_target(karst_editor)
target_include_directories(karst_editor
    PUBLIC ${PROJECT_SOURCE_DIR}/apps PRIVATE ${PROJECT_SOURCE_DIR}/adapters/disk/private)
target_link_libraries(karst_editor PUBLIC Karst::karst Karst::scene PRIVATE fmt::fmt)
