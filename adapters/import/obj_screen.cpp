#include <array>

#include "mesh_screens.hpp"
#include "text_cursor.hpp"

namespace karst::formats {
namespace {

template <class Number>
void append_number(std::string& text, Number number) {
    std::array<char, 32> digits{};
    text += ' ';
    text.append(digits.data(),
                std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

/// An OBJ of nothing but positions and faces, so that Assimp opens no MTL file and meets no
/// statement, indent or comment that it mishandles.
struct PlainObj {
    std::string vertex_lines, face_lines;
    std::int64_t vertices = 0;
    std::int64_t highest_index = 0;
    std::uint64_t triangles = 0;

    bool add_vertex(std::string_view words) {
        vertex_lines += 'v';
        for (int axis = 0; axis < 3; ++axis) {
            const auto value = to_number<double>(take_word(words));
            if (!value) return false;
            append_number(vertex_lines, *value);
        }
        vertex_lines += '\n';
        ++vertices;
        return true;
    }

    bool add_face(std::string_view words) {
        face_lines += 'f';
        int corners = 0;
        for (auto word = take_word(words); !word.empty(); word = take_word(words), ++corners) {
            const std::int64_t given =
                to_number<std::int32_t>(word.substr(0, word.find('/'))).value_or(0);
            const std::int64_t index = given < 0 ? vertices + 1 + given : given;
            if (index < 1) return false;
            highest_index = std::max(highest_index, index);
            append_number(face_lines, index);
        }
        face_lines += '\n';
        triangles += std::max(corners - 2, 0);
        return corners >= 3;
    }
};

/// Without its comment, and joined to the lines that a backslash at its end continues it on.
void take_statement(std::string_view& text, std::int64_t& line_number, std::string& statement) {
    statement.clear();
    do {
        if (!statement.empty()) statement.back() = ' ';
        const std::string_view line = take_line(text);
        statement += line.substr(0, line.find('#'));
        ++line_number;
    } while (statement.ends_with('\\'));
}

}  // namespace

Result<> screen_obj(std::string& content) {
    using std::to_string;
    if (auto dropped = drop_mark(content); !dropped) return dropped;
    PlainObj obj;
    std::int64_t line = 0;
    std::string statement;
    for (std::string_view rest = content; !rest.empty();) {
        take_statement(rest, line, statement);
        std::string_view words = statement;
        const std::string_view kind = take_word(words);
        if (kind == "v" && !obj.add_vertex(words)) {
            return damaged("the vertex on line " + to_string(line) + " lacks three numbers");
        }
        if (kind == "f" && !obj.add_face(words)) {
            return damaged("the face on line " + to_string(line) + " lacks three valid indices");
        }
    }
    if (obj.highest_index > obj.vertices) {
        return damaged("a face has the index " + to_string(obj.highest_index) +
                       ", but there are only " + to_string(obj.vertices) + " vertices");
    }
    content = obj.vertex_lines + obj.face_lines;
    return check_triangle_count(obj.triangles);
}

}  // namespace karst::formats
