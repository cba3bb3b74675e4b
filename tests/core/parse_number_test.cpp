#include <bit>

#include <gtest/gtest.h>

#include <karst/parse_number.hpp>

#include "core/checks.hpp"

namespace karst::test {
namespace {

void expect_as_from_chars(const std::string& text) {
    const auto bits_of = [](std::optional<double> number) {
        return number ? std::optional(std::bit_cast<std::uint64_t>(*number)) : std::nullopt;
    };
    EXPECT_EQ(bits_of(detail::parse_double_portably(text)),
              bits_of(detail::parse_number<double>(text)))
        << text;
}

TEST(ParseNumber, ThePortableWayTakesAndRefusesTheSameTexts) {
    for (const char* text : {"0",
                             "-0",
                             "0.1",
                             ".5",
                             "5.",
                             "-1.5E+3",
                             "1e-7",
                             "007",
                             "0e999",
                             "4.9e-324",
                             "inf",
                             "-Infinity",
                             "nan",
                             "1.7976931348623157e308",
                             "9007199254740993.0000000001",
                             "",
                             "-",
                             ".",
                             "+1",
                             " 1",
                             "1 ",
                             "1,5",
                             "1e",
                             "1e+-2",
                             "e5",
                             "0x10",
                             "1..2",
                             "1e309",
                             "1e-400",
                             "infin",
                             "1e99999999999999999999999",
                             "--1"})
        expect_as_from_chars(text);
}

TEST(ParseNumber, ThePortableWayReadsBackEveryDouble) {
    for (std::uint64_t i = 1; i < 20'000; ++i) {
        const auto number = std::bit_cast<double>(i * 0x9E3779B97F4A7C15);
        if (!std::isfinite(number)) continue;
        ASSERT_EQ(detail::parse_double_portably(detail::text_of(number)), number);
    }
}

}  // namespace
}  // namespace karst::test
