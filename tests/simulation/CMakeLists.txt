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
    laws/bounded.cpp
    laws/characters_free.cpp
    laws/clients_agree.cpp
    laws/law.cpp
    laws/no_stall.cpp
    laws/nothing_hangs.cpp
    laws/nothing_lost.cpp
    laws/one_surface.cpp
    laws/one_truth.cpp
    laws/one_world.cpp
    laws/rules_hold.cpp
    operations/edits.cpp
    operations/erosion.cpp
    operations/players.cpp
    operations/queries.cpp
    operations/saves.cpp
    operations/shards.cpp
    operations/splines.cpp
    operations/table.cpp
    operations/views.cpp
    operations/volumes.cpp
    operations/voxels.cpp
    operations/water.cpp)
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
    COMMAND karst-simulate --seed 3 --law nothing-lost --broken-storage)
set_tests_properties(Simulation.FindsAndShrinksALostSave PROPERTIES
    PASS_REGULAR_EXPRESSION "shrunk to [1-6] steps.*Broken: nothing-lost")
add_test(NAME Simulation.FindsAnUpdateThatCallsTheStorage
    COMMAND karst-simulate --seed 1 --law no-stall --broken-workers --no-shrink)
set_tests_properties(Simulation.FindsAnUpdateThatCallsTheStorage PROPERTIES
    PASS_REGULAR_EXPRESSION "Broken: no-stall: with workers, an update calls no storage")
add_test(NAME Simulation.FindsChunksPastTheBudget
    COMMAND karst-simulate --seed 1 --law bounded --broken-budget --no-shrink)
set_tests_properties(Simulation.FindsChunksPastTheBudget PROPERTIES
    PASS_REGULAR_EXPRESSION "Broken: bounded: saved chunks that nobody needs fit the budget")
