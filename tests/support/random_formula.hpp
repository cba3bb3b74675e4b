#pragma once

#include <string>
#include <vector>

#include "support/random.hpp"

namespace karst::test {

/// Any expression of numbers. It may read the map "m".
inline std::string random_expression(Random& random, int depth) {
    static const std::vector<std::string> leaves = {"x",
                                                    "y",
                                                    "z",
                                                    "x/23",
                                                    "y/17",
                                                    "z/31",
                                                    "(x+z)/40",
                                                    "0",
                                                    "1",
                                                    "0.3",
                                                    "-2.5",
                                                    "7",
                                                    "1e17",
                                                    "ground",
                                                    "1e-30",
                                                    "(y-x/9)",
                                                    "noise(x/30,z/30,octaves=3)",
                                                    "noise(x/20,y/15,z/20,octaves=2)"};
    static const std::vector<std::string> forms = {"(@+@)",
                                                   "(@-@)",
                                                   "(@*@)",
                                                   "(@/@)",
                                                   "(@<@)",
                                                   "(@==@)",
                                                   "(not @)",
                                                   "(@)^2",
                                                   "(@)^-1.5",
                                                   "min(@,@)",
                                                   "max(@,@)",
                                                   "abs(@)",
                                                   "sqrt(@)",
                                                   "floor(@)",
                                                   "fract(@)",
                                                   "sin(@)",
                                                   "cos(@)",
                                                   "if(@,@,@)",
                                                   "mix(@,@,@)",
                                                   "mix(@,@,ease(@))",
                                                   "smoothstep(@,@,@)",
                                                   "smooth_min(@,@,@)",
                                                   "smooth_max(@,@,3)",
                                                   "noise(@,@)",
                                                   "noise(@,@,@)",
                                                   "random(@,@)",
                                                   "ridges(@,@,octaves=2)",
                                                   "noise(x/9+@,z/9+@,octaves=2)",
                                                   "map('m',@,@)",
                                                   "terrace(@,4,0.3)",
                                                   "box(x,y,@,9,@,20)",
                                                   "torus(@,y,z,12,5)"};
    const auto any_of = [&](const std::vector<std::string>& list) {
        return list[random.below(static_cast<int>(list.size()))];
    };
    if (depth == 0 || random.below(6) == 0) return any_of(leaves);
    std::string text;
    for (const char letter : any_of(forms))
        text += letter == '@' ? random_expression(random, depth - 1) : std::string(1, letter);
    return text;
}

}  // namespace karst::test
