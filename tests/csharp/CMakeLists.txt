karst_csharp_program(BindingTests ${CMAKE_CURRENT_SOURCE_DIR}/BindingTests.cs)

# Each public method is a test.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS BindingTests.cs)
file(STRINGS BindingTests.cs tests REGEX "public static void [A-Za-z]+\\(\\)")
list(TRANSFORM tests REPLACE ".* ([A-Za-z]+)\\(\\)" "\\1")
foreach(test IN LISTS tests)
    add_test(NAME CSharp.${test} COMMAND ${PROJECT_SOURCE_DIR}/tests/support/in_new_folder.sh
        mono ${PROJECT_BINARY_DIR}/csharp/BindingTests.exe ${test})
    set_tests_properties(CSharp.${test} PROPERTIES TIMEOUT ${longest_test})
endforeach()
