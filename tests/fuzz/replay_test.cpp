#include "fuzz/decoders.hpp"
#include "support/worlds.hpp"

namespace karst::test {
namespace {

class Decoders : public testing::TestWithParam<std::size_t> {
protected:
    const Decoder& decoder = all_decoders()[GetParam()];
};

TEST_P(Decoders, SurviveEveryTruncation) {
    int taken = 0;
    for (const Bytes& sample : decoder.samples()) {
        taken += decoder.run(sample) ? 1 : 0;
        for (std::size_t size = 0; size < sample.size(); ++size) {
            // A copy, so that a read past the end is one that ASan sees.
            const Bytes cut(sample.begin(), sample.begin() + static_cast<std::ptrdiff_t>(size));
            ASSERT_NO_THROW(decoder.run(cut)) << size << " of " << sample.size();
        }
    }
    EXPECT_GT(taken, 0);
}

TEST_P(Decoders, SurviveSeededDamage) {
    const std::vector<Bytes> samples = decoder.samples();
    Random random(GetParam());
    int refused = 0;
    for (int i = 0; i < 300; ++i) {
        Bytes bytes = samples[random.below(static_cast<int>(samples.size()))];
        for (int n = random.below(3); n >= 0; --n) {
            bytes[random.below(static_cast<int>(bytes.size()))] =
                static_cast<std::byte>(random.below(256));
        }
        refused += decoder.run(bytes) ? 0 : 1;
    }
    EXPECT_GT(refused, 0);
}

INSTANTIATE_TEST_SUITE_P(All, Decoders, testing::Range(std::size_t{0}, all_decoders().size()),
                         [](const auto& of) { return std::string(all_decoders()[of.param].name); });

}  // namespace
}  // namespace karst::test
