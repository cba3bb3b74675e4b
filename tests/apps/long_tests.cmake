# CTest reads this after it has listed the tests. These take minutes on a busy machine, so they get
# more time, and start first, which keeps the run from ending with one busy core.
foreach(test IN LISTS programs_test_TESTS)
    if(test MATCHES "^KilledShard[.]")
        set_tests_properties(${test} PROPERTIES TIMEOUT 900 COST 10000)
    endif()
endforeach()
