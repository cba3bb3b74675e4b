#include "support/property.hpp"

#include <rapidcheck.h>

namespace karst::test {

void for_all_seeds(int cases, const std::function<void(Random&)>& property) {
    rc::detail::TestParams params = rc::detail::configuration().testParams;
    params.maxSuccess = cases;
    const auto result = rc::detail::checkTestable(
        [&] {
            // A smaller seed is no simpler a case, so there is nothing to shrink.
            const auto seed =
                *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()));
            SCOPED_TRACE("seed " + std::to_string(seed));
            Random random(seed);
            property(random);
            RC_ASSERT_FALSE(testing::Test::HasFailure());
        },
        rc::detail::TestMetadata{}, params);
    if (result.is<rc::detail::SuccessResult>()) return;
    std::ostringstream message;
    rc::detail::printResultMessage(result, message);
    ADD_FAILURE() << message.str();
}

}  // namespace karst::test
