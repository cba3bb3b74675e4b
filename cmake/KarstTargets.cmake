# Gives one of Karst's own targets its language level, warnings and floating-point rules.
function(karst_target target)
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
    endif()
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
        # GCC 12 sees overlapping copies in "text" + std::string, where there are none.
        target_compile_options(${target} PRIVATE -Wno-restrict)
    endif()
endfunction()
