# A library, so that tests reach it with no window.
add_library(karst_effects STATIC
    chips.cpp
    effects.cpp
    synthesized_sounds.cpp
    mixer.cpp
    sound_bank.cpp
    audio_output.cpp
    tool_animation.cpp
    wav_file.cpp)
karst_target(karst_effects)
target_include_directories(karst_effects PUBLIC ../..)
target_link_libraries(karst_effects
    PUBLIC Karst::scene glm::glm PkgConfig::epoxy
    PRIVATE fmt::fmt SDL2::SDL2)
