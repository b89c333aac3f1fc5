package org.gpusweep.input.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.gpusweep.model.InputException;
import org.gpusweep.model.SideStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentsTest {
  private static final String YAML =
      """
      # a comment
      kind: Thing
      base: &base {cpu: 010, spot: no}
      more: &more {cpu: 2, zone: "é"}
      merged:
        spot: yes
        <<: [*base, *more]
      list:
        - *base
        - |
          two
          lines
        - ~
      """;
  private static final String JSON =
      """
      {"apiVersion": "v1",
      \t"items": [{"kind": "Pod", "name": "a\\/b", "n": 1.10, "none": null},
      \t\t{"kind": "Node", "list": [true, "\\u00e9"]}],
       "kind": "List"}
      """;

  private static Tree parse(String text) {
    return Documents.one(Saved.text("f.yaml", text));
  }

  /** Each object as its kind and contents. */
  private static List<String> objects(Source source) {
    List<String> seen = new ArrayList<>();
    Documents.forEachObject(source, (object, kind) -> seen.add(kind + " " + object));
    return seen;
  }

  private static List<String> objects(String text) {
    return objects(Saved.text("f.yaml", text));
  }

  @Test
  void scalarsStayTextUntilTheyAreAskedFor() {
    Tree base = parse(YAML).get("base");
    assertThat(base.textMap()).containsExactly(Map.entry("cpu", "010"), Map.entry("spot", "no"));
    assertThat(base.get("cpu").whole()).isEqualTo(10);
    assertThat(base.get("spot").flag()).isFalse();
    assertThat(parse("{\"n\": 1.10}").get("n").text()).isEqualTo("1.10");
    assertThat(parse("[null, 'null', !!str ~]").toPlain())
        .isEqualTo(Arrays.asList(null, "null", "~"));
  }

  @Test
  void ownKeysWinOverMergedOnesAndEarlierMergesOverLaterOnes() {
    assertThat(parse(YAML).get("merged").textMap())
        .isEqualTo(Map.of("spot", "yes", "cpu", "010", "zone", "é"));
    assertThat(parse("'<<': 1").get("<<").whole()).isEqualTo(1);
  }

  @Test
  void aFlagIsYamlAndAFileThatOpensLikeJsonIsJson() {
    assertThat(Documents.parse("{\"a\": b,\n\"c\":1}", "--flag").toPlain())
        .isEqualTo(Map.of("a", "b", "c", "1"));
    for (String json : List.of("// c\n{\"a\": 1,}", "{ /* c */\n\t\"a\": 1}", "{a: 1}")) {
      assertThat(parse(json).toPlain()).isEqualTo(Map.of("a", "1"));
    }
  }

  @Test
  void anErrorNamesFileLineAndPath() {
    Tree tree = parse(YAML);
    assertThatThrownBy(() -> tree.get("list").items().get(1).whole())
        .hasMessage("f.yaml:10: list[1]: expected a whole number, found 'two\\nlines\\n'");
    assertThatThrownBy(() -> tree.at("merged", "a", "b").text())
        .hasMessage("f.yaml:5: merged.a.b: is missing; expected text");
    assertThatThrownBy(() -> tree.get("list").get("a"))
        .hasMessage("f.yaml:8: list: expected a mapping, found a list");
    assertThatThrownBy(() -> parse(JSON).get("items").items().get(1).get("list").number())
        .hasMessageStartingWith("f.yaml:3: items[1].list: ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.5", "1,000", "1e999999999", "1e-999999999", "0x10", ".nan"})
  void whatIsNoWholeNumberIsRefused(String text) {
    assertThatThrownBy(() -> parse("n: " + text).get("n").whole())
        .hasMessageStartingWith("f.yaml:1: n: expected a whole number");
  }

  @ParameterizedTest
  @ValueSource(strings = {YAML, JSON})
  void everyEncodingGivesTheSameObjects(String text) {
    Saved.encodings(text)
        .forEach(
            (form, bytes) ->
                assertThat(objects(Source.ofBytes("f.csv", bytes)))
                    .as(form)
                    .isEqualTo(objects(text)));
  }

  @Test
  void anOldEncodingIsRefusedOnlyInAValueThatIsUsed() {
    Tree tree = Documents.one(Source.ofBytes("f", "# café\na: b\nc: café".getBytes(ISO_8859_1)));
    assertThat(tree.get("a").text()).isEqualTo("b");
    assertThatThrownBy(() -> tree.get("c").text()).hasMessage("f:3: c: " + Text.DAMAGED);
  }

  @Test
  void listsAreOpenedAndTheirItemsGetTheirKindWhereverItStands() {
    assertThat(objects("items: [{kind: Pod}, {kind: Node}]\nkind: List"))
        .containsExactly("Pod {kind=Pod}", "Node {kind=Node}");
    assertThat(objects("kind: PodList\nitems: [{a: 1}]\n---\n---\nitems: [{b: 2}]\nkind: NodeList"))
        .containsExactly("Pod {a=1}", "Node {b=2}");
    assertThat(objects("[{\"kind\": \"List\", \"items\": [{\"kind\": \"Pod\"}]}]\n{\"a\": 1}"))
        .containsExactly("Pod {kind=Pod}", " {a=1}");
    assertThat(objects("kind: List\nitems:\n---\n# nothing\n")).isEmpty();
    assertThat(objects("kind: Menu\nitems: [soup]"))
        .containsExactly("Menu {kind=Menu, items=[soup]}");
    assertThat(objects("items:\n- {kind: A, x: &x 1}\n- {kind: B, x: *x}\n"))
        .containsExactly("A {kind=A, x=1}", "B {kind=B, x=1}");
    assertThat(objects("---\n{\"a\": 1}\n---\n{b: 2}")).containsExactly(" {a=1}", " {b=2}");
  }

  @Test
  void theItemsBeforeAFaultAreHandedOver() {
    List<String> kinds = new ArrayList<>();
    Source broken =
        Saved.text("f", "items:\n- kind: A\n- kind: B\n- kind: C\n  kind: D\nkind: List");
    assertThatThrownBy(() -> Documents.forEachObject(broken, (object, kind) -> kinds.add(kind)))
        .hasMessage("f:5: kind: duplicate key, first on line 4");
    assertThat(kinds).containsExactly("A", "B");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 15_000, 29_999})
  void aFaultInAnObjectEndsALongFileBeforeALaterFaultInTheText(int faulty) {
    StringBuilder text = new StringBuilder("{\"items\": [\n");
    for (int i = 0; i < 30_000; i++) {
      text.append("{\"kind\": \"Pod\", \"number\": ").append(i).append("},\n");
    }
    Source cut = Saved.text("f", text.toString());
    List<Long> seen = new ArrayList<>();
    BiConsumer<Tree, String> action =
        (object, kind) -> {
          if (object.get("number").whole() >= faulty) {
            throw object.error("is faulty");
          }
          seen.add(object.get("number").whole());
        };
    assertThatThrownBy(() -> Documents.forEachObject(cut, action))
        .hasMessage("f:" + (faulty + 2) + ": is faulty");
    assertThat(seen).isEqualTo(LongStream.range(0, faulty).boxed().toList());
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 32, 33, 100})
  void aMappingOfAnySizeKeepsItsOrderAndRefusesADuplicate(int size) {
    List<String> keys = IntStream.range(0, size).mapToObj(i -> "k" + (size - i)).toList();
    String text = String.join(": v\n", keys) + ": v\n";
    assertThat(parse(text).entries().keySet()).containsExactlyElementsOf(keys);
    assertThatThrownBy(() -> parse(text + "k1: w"))
        .hasMessage("f.yaml:" + (size + 1) + ": k1: duplicate key, first on line " + size);
  }

  @Test
  void aListMayBeLargerThanOneObjectMayBe() {
    String item = "{\"kind\": \"Pod\", \"v\": [" + "0,".repeat(999) + "0]}";
    String list = "{\"items\": [" + (item + ",").repeat(1100) + item + "], \"kind\": \"List\"}";
    int[] count = {0};
    Documents.forEachObject(Saved.text("f", list), (object, kind) -> count[0]++);
    assertThat(count[0]).isEqualTo(1101);
    assertThatThrownBy(() -> parse(list)).hasMessageContaining("limit of 1,000,000 values");
  }

  @Test
  void longLinesAndCharactersOfTwoUnitsSurviveTheBuffers() {
    String text = "x" + Character.toString(0x1F600).repeat(100_000);
    assertThat(parse("a: " + text + "\nb: [" + text + "]").toPlain())
        .isEqualTo(Map.of("a", text, "b", List.of(text)));
  }

  static Stream<Arguments> faults() {
    StringBuilder bomb = new StringBuilder("a0: &a0 [x, x]\n");
    StringBuilder tower = new StringBuilder("a0: &a0 x\n");
    for (int i = 1; i < 250; i++) {
      bomb.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
      tower.append("a%d: &a%d [*a%d]\n".formatted(i, i, i - 1));
    }
    return Stream.of(
        arguments("a: 1\nb: 2\na: 3", "f.yaml:3: a: duplicate key, first on line 1"),
        arguments("{\"a\": {\"b\": 1,\n\"b\": 2}}", "f.yaml:2: a.b: duplicate key"),
        arguments("a:\n\tb: 1", "f.yaml:2: not valid YAML: a tab is used to indent"),
        arguments("a: 1\nb: 'open\nc: 2", "from line 2"),
        arguments("a: 1\nb: c\n\u0001", "f.yaml:3: not valid YAML"),
        arguments("{\"a\": 1\n \"b\": 2}", "f.yaml:2: not valid JSON"),
        arguments("{\"a\": [1,\n2", "f.yaml:2: not valid JSON: the file ends too early"),
        arguments("a:\n\u00a0\u00a0b: 1", "f.yaml:2: no-break spaces are used to indent"),
        arguments("a:\u00a01\nb: 2", "the file holds no-break spaces"),
        arguments("# comment\n".repeat(9) + "a: \0", "f.yaml:10: holds a zero byte"),
        arguments("a: *b", "f.yaml:1: the alias '*b' has no complete anchor"),
        arguments("a: &a [*a]", "has no complete anchor"),
        arguments("a: *.csv", "quote it"),
        arguments("a: {<<: 1}", "only mappings can be merged"),
        arguments("a: !include b", "the YAML tag '!include' is not supported"),
        arguments("a: {{ .Values.b }}", "a template with {{ }} that was not rendered"),
        arguments("a: 1\n---\nb: 2", "f.yaml:3: a second document"),
        arguments("[".repeat(100_000), "limit of 200 levels"),
        arguments("a: " + "{a: ".repeat(5000), "limit of 200 levels"),
        arguments(tower.toString(), "limit of 200 levels"),
        arguments(bomb.toString(), "limit of 1,000,000 values"),
        arguments("PK\3\4\24\0", "save a workbook as CSV, unpack an archive"),
        arguments("a\0:\0 \0b\0", "save UTF-16 that has no byte-order mark as UTF-8"),
        arguments("{\"a\": 1}\n---\n{}", "if it is YAML, start the file with a line of ---"),
        arguments("\0\1\0\0\2\0\0", "not plain text"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("faults")
  void aFaultIsNamedInOneLine(String text, String message) {
    assertThatThrownBy(() -> parse(text))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("\n");
  }

  @Test
  void gzipThatIsCutShortIsRefused() {
    byte[] whole = Saved.gzip(YAML.getBytes(UTF_8));
    for (int length = 2; length < whole.length; length++) {
      Source cut = Source.ofBytes("f", Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> Documents.one(cut)).hasMessageEndingWith("damaged or cut short");
    }
  }

  @Test
  void damagedFilesGiveObjectsOrAOneLineError() {
    List<String> pieces =
        List.of(
            ("\n|: |- |? |&a |*a|*base|<<: |!!binary |!x |---\n|...\n|%YAML 9.9\n|%TAG|\"|'|\\|{|}"
                    + "|[|]|,|#|\t|\r|>9|\\U99999999|\\x|\\ud800|items: |kind: |List|null|\0|é|1e9")
                .split("\\|", -1));
    int refused = 0;
    for (int seed = 0; seed < 4000; seed++) {
      byte[] bytes =
          Saved.damaged(seed % 2 == 0 ? YAML : JSON, pieces, SideStream.of(seed, "test"));
      try {
        objects(Source.ofBytes("f.yaml", bytes));
        Documents.all(Source.ofBytes("f.yaml", bytes)).forEach(Tree::toPlain);
      } catch (InputException e) {
        assertThat(e.getMessage()).as("seed %d", seed).startsWith("f.yaml:").hasLineCount(1);
        refused++;
      }
    }
    assertThat(refused).isBetween(400, 3600);
  }
}
