karst_test(scene_test
    SOURCES
        corpus_test.cpp field_keys_test.cpp formula_keys_test.cpp ground_keys_test.cpp
        loose_rock_test.cpp looks_test.cpp object_keys_test.cpp
        rule_keys_test.cpp scene_test.cpp
    LIBRARIES Karst::import Karst::scene karst_private)
