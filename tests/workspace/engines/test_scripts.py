"""The calls of a shader compiler in build scripts."""

import random

import pytest

from polyshade.workspace.builds.scripts import compiler_calls, is_script

CMAKE = """
find_program(TOOL NAMES glslang glslangValidator)  # COMMAND glslc -DNEVER x.frag
set(FLAGS -V -DALL "-DCOUNT=4")
list(APPEND FLAGS -I${CMAKE_CURRENT_LIST_DIR}/lib)
foreach(SHADER IN ITEMS a.frag b.comp)
  add_custom_command(OUTPUT out.spv COMMAND ${CMAKE_COMMAND} -E make_directory out
                     COMMAND ${TOOL} ${FLAGS} ${CMAKE_SOURCE_DIR}/${SHADER} -o out.spv DEPENDS c.glsl)
endforeach()
"""
MESON = """
tool = find_program('glslangValidator', required: true)
flags = ['-V', '-DALL']
flags += ['-DCOUNT=4', '-I' + meson.current_source_dir() / 'lib']
foreach shader : ['a.frag', 'b.comp']  # c.glsl
  custom_target('spirv', input: shader, output: 'c.glsl',
                command: [tool, flags, '@INPUT@', '-o', '@OUTPUT@'])
endforeach
"""
MAKE = """
all.spv: a.frag c.glsl
\t@$(TOOL) $(FLAGS) $< \\
\t    b.comp -o $@
TOOL ?= glslc
FLAGS := -DALL
FLAGS += -DCOUNT=4 -I lib  # -DNEVER
"""
SHELL = """#!/bin/sh
# glslc -DNEVER x.frag
which glslc || apt install glslc
FLAGS="-DALL -DCOUNT=4"
for shader in a.frag b.comp; do
  "$VULKAN_SDK/bin/glslc" $FLAGS -Ilib "src/$shader" -o "$shader.spv"
done
"""
BATCH = """@echo off
set FLAGS=-DALL -DCOUNT=4
%VULKAN_SDK%\\Bin\\glslc.exe %FLAGS% -I%~dp0lib ^
  src\\a.frag src\\b.comp
"""
SCRIPTS = {"CMakeLists.txt": CMAKE, "meson.build": MESON, "Makefile": MAKE, "build.sh": SHELL, "BUILD.BAT": BATCH}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("name", SCRIPTS)
def test_each_language_gives_the_same_call(name, line_end):
    assert is_script(name)
    (call,) = compiler_calls(f"/game/{name}", SCRIPTS[name].replace("\n", line_end))
    call = call._replace(files=tuple(file.removeprefix("src/") for file in call.files))
    assert call[:5] == ((("ALL", "1"), ("COUNT", "4")), ("/game/lib",), ("a.frag", "b.comp"), "vulkan", None)


def test_a_call_is_not_for_a_shader_of_the_same_name_in_another_folder(project):
    shader = "#version 450\nvoid main() {}\n"
    files = project({"build.sh": "glslc $TOP/vk/a.comp", "vk/a.comp": shader, "gl/a.comp": shader})
    assert [files.aspect(f"{folder}/a.comp", "target")[0] for folder in ("vk", "gl")] == ["vulkan", "opengl"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.cmake", "set(F -DA)\nif(X)\nlist(APPEND F -DB)\nendif()\nexecute_process(COMMAND glslc ${F} a.frag)"),
        ("a.cmake", "execute_process(COMMAND Vulkan::glslc -DA $<$<CONFIG:Debug>:-DB> a.frag)"),
        ("a.mk", "F = -DA\nifdef X\nF += -DB\nendif\na:\n\t$(GLSLC) $(F) a.frag"),
        ("a.sh", 'F=-DA\nif [ "$X" ]; then F="$F -DB"; fi\nglslc $F a.frag'),
        ("meson.build", "f = ['-DA']\nif x\nf += '-DB'\nendif\nrun_command('x', glslc, f, 'a.frag')"),
        ("meson.build", "foreach job : [['a.frag', []], ['a.frag', ['-DB']]]\nrun_command(glslc, '-DA', job[1])"),
    ],
)
def test_a_flag_under_a_condition_gives_two_calls(name, text):
    assert [[macro for macro, _ in call.defines] for call in compiler_calls(f"/{name}", text)] == [["A", "B"], ["A"]]


def test_a_function_is_read_for_any_shader_and_for_each_call():
    text = """
    function(compile FILE)
      add_custom_command(COMMAND ${GLSLC} -DALL ${ARGN} -I${PROJECT_SOURCE_DIR}/lib ${FILE})
    endfunction()
    compile(a.glsl -DA -fshader-stage=compute)
    """
    anywhere, named = compiler_calls("/game/cmake/shaders.cmake", text)
    assert (anywhere.defines, anywhere.files, anywhere.target) == ((("ALL", "1"),), (), None)
    assert "/game/lib" in anywhere.include_folders
    assert (named.defines[1], named.files, named.stage, named.target) == (("A", "1"), ("a.glsl",), "comp", "vulkan")


@pytest.mark.parametrize(
    ("line", "target"),
    [
        ("glslangValidator a.frag", None),
        ("glslang -G a.frag", "opengl-spirv"),
        ("glslc --target-env=opengl a.frag", "opengl-spirv"),
        ("glslang -V -R a.frag", None),
        ("glslc *.frag", None),
    ],
)
def test_target(line, target):
    assert [call.target for call in compiler_calls("/a.sh", line)] == [target]


def test_other_compilers_and_unknown_values_say_nothing():
    assert compiler_calls("/a.sh", "cc -DGLSL main.c\nglslc --version\necho glslc -DA a.frag") == ()
    assert compiler_calls("/a.sh", "glslc -DA=$1 -I$A/$B a.frag")[0][:2] == ((), ())


def test_a_value_that_doubles_stays_small():
    text = "set(A -DA)\n" + "set(A ${A} ${A}${A})\n" * 40 + "execute_process(COMMAND glslc ${A})"
    assert ("A", "1") in compiler_calls("/a.cmake", text)[0].defines


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_damaged_script_gives_well_formed_calls(name):
    chance = random.Random(0)
    for _ in range(300):
        text = SCRIPTS[name]
        for _ in range(3):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(["", *"()\"'$\n#= "]) + text[at + chance.randrange(6) :]
        for call in compiler_calls(f"/game/{name}", text):
            assert 0 <= call.offset < len(text)
            assert all(macro.isidentifier() and "\0" not in value for macro, value in call.defines)
