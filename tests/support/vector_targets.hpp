#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace karst::test {

/// Runs `check` with each of the vector targets that this CPU has.
template <class Check>
void for_each_vector_target(Check&& check) {
    struct Restore {
        ~Restore() { hwy::SetSupportedTargetsForTest(0); }
    } const restore;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        check();
    }
}

}  // namespace karst::test
