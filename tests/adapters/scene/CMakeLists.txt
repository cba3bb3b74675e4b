karst_test(scene_test SOURCES scene_test.cpp LIBRARIES Karst::scene)
