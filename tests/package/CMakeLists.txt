if(NOT KARST_INSTALL)
    return()
endif()

foreach(test IN ITEMS installed found fetched)
    add_test(NAME Package.${test}
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${test}.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
    set_tests_properties(Package.${test} PROPERTIES TIMEOUT 1500 COST 100)
endforeach()
