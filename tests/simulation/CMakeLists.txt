add_executable(karst-simulate
    choices.cpp
    clients.cpp
    clock.cpp
    fork.cpp
    game.cpp
    main.cpp
    observation.cpp
    plan.cpp
    run.cpp
    scene.cpp
    script.cpp
    search.cpp
    shrink.cpp
    storages.cpp
    laws/all_or_nothing.cpp
    laws/balance.cpp
    laws/clients_agree.cpp
    laws/law.cpp
    laws/nothing_lost.cpp
    laws/rules_hold.cpp
    operations/edits.cpp
    operations/players.cpp
    operations/queries.cpp
    operations/saves.cpp
    operations/shards.cpp
    operations/table.cpp
    operations/volumes.cpp)
karst_target(karst-simulate)
target_include_directories(karst-simulate PRIVATE ..)
target_compile_options(karst-simulate PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-Og>)
target_link_libraries(karst-simulate PRIVATE Karst::karst)

# A fork is slow under the sanitizers.
if(CMAKE_BUILD_TYPE STREQUAL "Debug")
    set(last_seed 2)
else()
    set(last_seed 6)
endif()
foreach(seed RANGE 1 ${last_seed})
    add_test(NAME Simulation.Seed${seed}BreaksNoLaw
        COMMAND karst-simulate --seed ${seed} --no-shrink)
endforeach()
add_test(NAME Simulation.EveryClientOfACrowdEndsEqualToTheServer
    COMMAND karst-simulate --seed 50 --law clients-agree --no-shrink)
add_test(NAME Simulation.FindsAndShrinksALostSave
    COMMAND karst-simulate --seed 1 --law nothing-lost --broken-storage)
set_tests_properties(Simulation.FindsAndShrinksALostSave PROPERTIES
    PASS_REGULAR_EXPRESSION "shrunk to [1-6] steps.*Broken: nothing-lost")
