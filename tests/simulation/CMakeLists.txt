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
    operations/table.cpp
    operations/volumes.cpp)
karst_target(karst-simulate)
target_include_directories(karst-simulate PRIVATE ..)
target_compile_options(karst-simulate PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-Og>)
target_link_libraries(karst-simulate PRIVATE Karst::karst)
