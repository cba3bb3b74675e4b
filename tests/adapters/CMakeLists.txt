karst_test(quic_tests
    SOURCES quic/connecting_test.cpp quic/framing_test.cpp quic/messages_test.cpp
    LIBRARIES Karst::quic)
target_include_directories(quic_tests PRIVATE ${PROJECT_SOURCE_DIR}/adapters)
