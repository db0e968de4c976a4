# CTest reads this in place of the build's own list of tests, and then that list. The variables
# whose names start with `reqmatrix_` are set above. Every test keeps its properties. Those that run
# a wanted test get a label, and the arguments that select and report.

cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

# Whether the file has a string that matches. Many tests may share a program, so the answer is kept.
function(reqmatrix_has file pattern answer)
  string(MD5 key "${file} ${pattern}")
  get_property(known GLOBAL PROPERTY "reqmatrix_${key}")
  if(NOT known)
    file(STRINGS "${file}" match REGEX "${pattern}" LIMIT_COUNT 1 ENCODING UTF-8)
    set(known "no match")
    if(NOT "${match}" STREQUAL "")
      set(known "match")
    endif()
    set_property(GLOBAL PROPERTY "reqmatrix_${key}" "${known}")
  endif()
  string(COMPARE EQUAL "${known}" "match" has)
  set(${answer} ${has} PARENT_SCOPE)
endfunction()

# Whether the file is a program of the library, and was built from a wanted test.
function(reqmatrix_is_program file answer)
  set(is_program FALSE)
  if(EXISTS "${file}" AND NOT IS_DIRECTORY "${file}")
    reqmatrix_has("${file}" "${reqmatrix_traces}" is_program)
  endif()
  if(is_program)
    reqmatrix_has("${file}" "${reqmatrix_mark}" is_program)
  endif()
  set(${answer} ${is_program} PARENT_SCOPE)
endfunction()

# Whether a test's own selection may take in a wanted test.
function(reqmatrix_may_select selection answer)
  string(REGEX REPLACE "\\\\." "" unescaped_part "${selection}")
  string(REGEX REPLACE "\\\\(.)" "\\1" name "${selection}")
  string(STRIP "${name}" name)
  set(${answer} FALSE PARENT_SCOPE)
  if(unescaped_part MATCHES "${reqmatrix_wildcards}" OR name MATCHES "${reqmatrix_wanted}")
    set(${answer} TRUE PARENT_SCOPE)
  endif()
endfunction()

# A word may hold `;`, which a list cannot. So the command is built as code that refers to each word.
function(add_test)
  set(all_words "\"\${ARGV0}\"")
  set(kept_words "${all_words}")
  set(arguments "\n")
  set(is_program FALSE)
  set(is_dropped_value FALSE)
  math(EXPR last "${ARGC} - 1")
  foreach(index RANGE 1 ${last})
    set(word "${ARGV${index}}")
    set(reference " \"\${ARGV${index}}\"")
    string(APPEND all_words "${reference}")
    if(NOT is_program)
      # An emulator or a wrapper may come first.
      get_filename_component(program "${word}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_LIST_DIR}")
      reqmatrix_is_program("${program}" is_program)
      string(APPEND kept_words "${reference}")
    elseif(is_dropped_value)
      set(is_dropped_value FALSE)
    elseif(word MATCHES "^(${reqmatrix_replaced})$")
      set(is_dropped_value TRUE)
    elseif(NOT word MATCHES "^(${reqmatrix_replaced})[= ]")
      string(APPEND kept_words "${reference}")
      string(APPEND arguments "${word}\n")
    endif()
  endforeach()

  set(is_wanted ${is_program})
  if(is_program AND arguments MATCHES "${reqmatrix_own_selection}")
    reqmatrix_may_select("${CMAKE_MATCH_2}" is_wanted)
  elseif(is_program)
    string(APPEND kept_words " ${reqmatrix_filter}")
  endif()
  if(NOT is_wanted)
    cmake_language(EVAL CODE "_add_test(${all_words})")
    return()
  endif()

  # A program of Catch2 3 fails if it runs no test, or skips them all. Version 2 has no such option.
  reqmatrix_has("${program}" "--allow-running-no-tests" has_option)
  if(has_option)
    string(APPEND kept_words " --allow-running-no-tests")
  endif()
  string(MD5 key "${CMAKE_CURRENT_LIST_DIR} ${ARGV0}")
  set(report "${reqmatrix_reports}/${key}.report")
  cmake_language(EVAL CODE "_add_test(${kept_words} ${reqmatrix_reporting})")
  set_tests_properties("${ARGV0}" PROPERTIES LABELS reqmatrix
    SKIP_REGULAR_EXPRESSION "no test cases matching filter;Errors \\(ran nothing")
endfunction()

cmake_policy(POP)

subdirs("${reqmatrix_build}")
