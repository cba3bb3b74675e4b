karst_test(scene_test SOURCES rule_keys_test.cpp scene_test.cpp LIBRARIES Karst::scene)
