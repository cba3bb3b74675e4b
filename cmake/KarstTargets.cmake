# Most of a build goes on reading the standard library's headers again and again, so with
# CMAKE_UNITY_BUILD the files of a folder are compiled as one. A file that defines a macro stays
# alone, since the macro sets up a header.
function(karst_join_folders target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        file(STRINGS ${source} macros REGEX "^#define")
        if(NOT macros AND NOT IS_ABSOLUTE ${source})
            cmake_path(GET source PARENT_PATH folder)
            string(MAKE_C_IDENTIFIER "of_${folder}" group)
            set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
        endif()
    endforeach()
endfunction()

# Gives one of Karst's own targets its language level, warnings and floating-point rules.
function(karst_target target)
    karst_join_folders(${target})
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES
        CXX_EXTENSIONS OFF
        CXX_SCAN_FOR_MODULES OFF
        COMPILE_WARNING_AS_ERROR ${KARST_WERROR}
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 /fp:precise /utf-8)
    else()
        # Definitions are written with designated initializers that leave fields at their defaults.
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wconversion -Wshadow -Wpedantic -Wno-missing-field-initializers
            -Wno-sign-conversion)
        # A fused multiply-add rounds differently, and not every CPU has one. The other two flags
        # change no result; they let loops with square roots and comparisons vectorize.
        target_compile_options(${target} PRIVATE
            -ffp-contract=off -fno-math-errno -fno-trapping-math)
        if(KARST_COVERAGE AND target STREQUAL "karst")
            # gcov needs the sources' whole paths, which ccache would shorten, and lines that the
            # optimizer has not merged.
            set_target_properties(${target} PROPERTIES CXX_COMPILER_LAUNCHER "")
            target_compile_options(${target} PRIVATE --coverage -O1)
            target_link_options(${target} PUBLIC --coverage)
        else()
            # No object names the checkout's place, so the compiler's cache serves every checkout.
            target_compile_options(${target} PRIVATE -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
        endif()
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_UNITY_BUILD)
        # A folder needs this much memory anyway, and collecting garbage sooner only takes time.
        target_compile_options(${target} PRIVATE --param=ggc-min-heapsize=786432)
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
        # GCC 12 sees overlapping copies in "text" + std::string, where there are none.
        target_compile_options(${target} PRIVATE -Wno-restrict)
    endif()
endfunction()

# For code that only reads commands or lays out panels, which full optimization would only make
# slower to build.
function(karst_optimize_lightly target)
    target_compile_options(${target} PRIVATE
        $<$<AND:$<CXX_COMPILER_ID:GNU,Clang>,$<CONFIG:Release>>:-O1>)
endfunction()
