"""`verify translate`."""


def test_a_translation_is_written_once_and_an_edit_of_it_is_kept(verify, write_tla):
    path = write_tla("(* --algorithm A { variable x = 0; { x := 1 } } *)")
    assert "was written" in verify("translate", path).out
    assert "is up to date" in verify("translate", path).out
    path.write_text(path.read_text().replace("x' = 1", "x' = 2"))
    refused = verify("translate", path)
    assert refused.code == 2
    assert "Model.tla:3:1: error: this translation was edited by hand" in refused.err
    assert "was written" in verify("translate", "--force", path).out
    assert "x' = 1" in path.read_text()
