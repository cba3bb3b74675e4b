add_library(karst INTERFACE)
add_library(Karst::karst ALIAS karst)
target_include_directories(karst INTERFACE ${PROJECT_SOURCE_DIR}/include)
