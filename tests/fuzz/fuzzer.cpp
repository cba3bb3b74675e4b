#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "core/bytes.hpp"
#include "fuzz/decoders.hpp"

// libFuzzer's entry points. Its arguments are the name of a decoder after two dashes, which
// libFuzzer ignores, and the folder of its corpus.
namespace {

const karst::test::Decoder* chosen = nullptr;

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming,readability-non-const-parameter)
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
    for (const karst::test::Decoder& decoder : karst::test::all_decoders()) {
        if (*count < 3) std::puts(decoder.name);
        if (*count >= 3 && (*arguments)[1] == "--" + std::string(decoder.name)) chosen = &decoder;
    }
    if (chosen == nullptr) std::exit(*count < 3 ? 0 : 2);
    const std::filesystem::path corpus = (*arguments)[2];
    if (!std::filesystem::is_directory(corpus)) return 0;
    int number = 0;
    for (const karst::Bytes& sample : chosen->samples()) {
        std::ofstream(corpus / ("sample-" + std::to_string(++number)), std::ios::binary)
            << karst::detail::text_in(sample);
    }
    return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    chosen->run(std::as_bytes(std::span(data, size)));
    return 0;
}
