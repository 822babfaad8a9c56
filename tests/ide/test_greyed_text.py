from polyshade.ide.document import features_for
from polyshade.workspace.engine import Workspace

FOG = """#version 330
struct Fog { float density; };
#ifdef USE_FOG
uniform Fog fog;
#endif
void main() {
#ifdef USE_FOG
    float amount = fog.density;
    gl_FragDepth = amount;
#endif
}
"""

SECTIONS = """@vs corner
void main() { vec2 shade = vec2(0); gl_Position = shade.xyxy; }
@end
@fs paint
void main() { vec3 shade = vec3(0); gl_FragDepth = shade.x; }
@end
"""


def features(tmp_path, name, text):
    workspace, file = Workspace([str(tmp_path)]), str(tmp_path / name)
    workspace.set_buffer(file, text)
    return features_for(workspace, file)


def test_hover_and_definition_work_in_text_that_stays_grey(tmp_path):
    answers = features(tmp_path, "a.frag", FOG)
    assert [span.start for span in answers.definition(FOG.rindex("density"))] == [FOG.index("density")]
    assert "float amount" in str(answers.hover(FOG.rindex("amount")))
    grey = [token.span for token in answers.semantic_tokens(0, len(FOG)) if "inactive" in token.modifiers]
    assert any(span.start <= FOG.rindex("amount") < span.end for span in grey)


def test_each_section_answers_for_its_own_lines(tmp_path):
    answers = features(tmp_path, "a.glsl", SECTIONS)
    assert "vec3 shade" in str(answers.hover(SECTIONS.rindex("shade")))
    assert not [token for token in answers.semantic_tokens(0, len(SECTIONS)) if "inactive" in token.modifiers]
