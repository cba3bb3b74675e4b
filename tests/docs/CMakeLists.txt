# Compiles the manual's C and C++, so that it cannot drift from the headers. Nothing is linked.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/*.md ${PROJECT_SOURCE_DIR}/docs/*.md)
file(GLOB header_folders ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/adapters/*/include)
list(TRANSFORM header_folders APPEND /karst/*.hpp OUTPUT_VARIABLE patterns)
file(GLOB headers CONFIGURE_DEPENDS ${patterns})

set(snippets ${CMAKE_CURRENT_BINARY_DIR}/snippets.cpp ${CMAKE_CURRENT_BINARY_DIR}/snippets.c)
add_custom_command(OUTPUT ${snippets}
    COMMAND ${CMAKE_COMMAND} "-Droot=${PROJECT_SOURCE_DIR}" "-Dpages=${pages}" "-Dheaders=${headers}"
        -P ${CMAKE_CURRENT_SOURCE_DIR}/extract.cmake
    DEPENDS extract.cmake ${pages}
    COMMENT "Extracting the manual's code"
    VERBATIM)

enable_language(C)
add_library(karst_snippets OBJECT ${snippets})
target_include_directories(karst_snippets PRIVATE . ${header_folders})
target_compile_features(karst_snippets PRIVATE cxx_std_20)
set_target_properties(karst_snippets PROPERTIES
    CXX_EXTENSIONS OFF UNITY_BUILD OFF COMPILE_WARNING_AS_ERROR ${KARST_WERROR})
# To stay short, a snippet may ignore a result.
target_compile_options(karst_snippets PRIVATE
    "$<$<CXX_COMPILER_ID:GNU,Clang>:-O0;-Wpedantic;-Wno-unused-result>")
