# Writes the C and C++ blocks of `pages` to snippets.c and snippets.cpp, in the working folder.
#
# Each page becomes a function, and each block a scope inside the one before it. So a block sees
# the variables of the page's earlier blocks, all of `headers`, and the made-up game of game.hpp.
cmake_minimum_required(VERSION 3.25)

set(other_languages cmake console csharp gdscript gdshader ini js json mermaid sh text toml)

# Moves the first `count` bytes of the variable `rest` to `taken`, and adds their lines to `line`.
macro(take count)
    string(SUBSTRING "${rest}" 0 ${count} taken)
    string(SUBSTRING "${rest}" ${count} -1 rest)
    string(REGEX REPLACE "[^\n]" "" breaks "${taken}")
    string(LENGTH "${breaks}" break_count)
    math(EXPR line "${line} + ${break_count}")
endmacro()

# Takes all up to the next fence, or to the end if there is none.
macro(take_to_fence)
    string(FIND "${rest}" "```" fence)
    if(fence EQUAL -1)
        string(LENGTH "${rest}" fence)
    endif()
    take(${fence})
endmacro()

# Takes a fence and the word after it, which it puts into `language`.
macro(take_fence)
    string(REGEX MATCH "^```([^\r\n]*)" opening "${rest}")
    set(language "${CMAKE_MATCH_1}")
    string(LENGTH "${opening}" length)
    take(${length})
endmacro()

# Appends the page's functions to `c` and `cpp`.
function(extract page)
    file(READ ${page} rest)
    file(RELATIVE_PATH name ${root} ${page})
    set(line 1)
    while(TRUE)
        take_to_fence()
        if(taken MATCHES "\n *~~~|\n\n    |<pre")
            message(FATAL_ERROR "${name} has code before line ${line} that is not fenced by ```.")
        elseif(rest STREQUAL "")
            break()
        endif()
        take_fence()
        set(first_line ${line})
        take_to_fence()
        if(language MATCHES "^(c|cpp)$")
            set(code "\n#line ${first_line} \"${name}\"\n${taken}")
            # A function cannot be defined inside another, but a class can.
            if(taken MATCHES "^\nvoid " AND language STREQUAL "cpp")
                set(code "struct Functions {${code}};")
            endif()
            string(APPEND body_${language} "{${code}")
            string(APPEND ends_${language} "}")
        elseif(NOT language IN_LIST other_languages)
            list(JOIN other_languages ", " known)
            message(FATAL_ERROR "${name}:${first_line}: name this block's language: c or cpp, "
                "which are compiled, or one of ${known}.")
        endif()
        take_fence()
    endwhile()

    string(MAKE_C_IDENTIFIER ${name} function)
    foreach(language IN ITEMS c cpp)
        if(DEFINED body_${language})
            set(body "${body_${language}}${ends_${language}}")
            set(${language} "${${language}}int ${function}(void) {${body} return 0; }\n" PARENT_SCOPE)
        endif()
    endforeach()
endfunction()

set(c "#include <karst/karst.h>\n#include <stdio.h>\n")
foreach(header IN LISTS headers)
    cmake_path(GET header FILENAME file)
    string(APPEND cpp "#include <karst/${file}>\n")
endforeach()
string(APPEND cpp "#include \"game.hpp\"\nnamespace game {\n")
foreach(page IN LISTS pages)
    extract(${page})
endforeach()
file(WRITE snippets.c "${c}")
file(WRITE snippets.cpp "${cpp}}\n")
