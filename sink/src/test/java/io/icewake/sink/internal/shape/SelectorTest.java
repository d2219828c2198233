package io.icewake.sink.internal.shape;

import static java.util.stream.Collectors.joining;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.Options;
import io.icewake.source.internal.base.Refusal;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The words of {@code --columns}, as people type them. */
class SelectorTest {
  private static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.IntegerType.get()),
          optional(2, "email", Types.StringType.get()),
          optional(
              3,
              "home",
              StructType.of(
                  optional(6, "city", Types.StringType.get()),
                  optional(7, "street", Types.StringType.get()))),
          optional(4, "paid as agreed", Types.BooleanType.get()),
          optional(5, "count(*)", Types.ListType.ofOptional(8, Types.LongType.get())));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          ID , email,                                       | id email
          email as Mail,id                                  | Mail id
          SHA256 ( Email )AS`e, mail`                       | e, mail
          nullify("email") AS "as", sha256(email)           | as email
          paid as agreed, count(*)                          | paid as agreed count(*) count(*).element
          `paid as agreed` AS paid                          | paid
          *except(home,`count(*)`, paid as agreed)          | id email
          sha256(`home`.`city`) AS c, * EXCLUDE (home, id, email, count(*)) | c paid as agreed
          * EXCEPT (id, email, home.street, count(*), paid as agreed)       | home home.city
          home.city AS city                                 | city
          id, sha256(email), home.city                      | id email home home.city
          """)
  void takes(String typed, String names) {
    assertThat(names(select(typed).project(SCHEMA).columns(), "")).isEqualTo(names);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          id, md5(email) AS h           | 'md5(email) AS h'    | sha256, hmac_sha256 or nullify
          id, sha256(email AS h         | 'sha256(email AS h'  | Close it
          id, `email                    | '`email'             | Close it
          id email                      | 'id email'           | commas
          email AS                      | 'email AS'           | one name after AS
          email AS a b                  | 'email AS a b'       | one name after AS
          sha256(mail) AS h             | 'sha256(mail) AS h'  | the columns are id, email
          sha256(sha256(email))         | 'sha256(sha256(      | MASK(NAME)
          sha256(home)                  | 'sha256(home)'       | a field of a struct
          * EXCEPT id, email            | '* EXCEPT id'        | with its parentheses
          * EXCEPT ()                   | '* EXCEPT ()'        | with its parentheses
          * EXCEPT (mail)               | '* EXCEPT (mail)'    | the columns are id, email
          *, email AS mail              | 'email AS mail'      | * EXCEPT (email)
          *, nullify(email)             | 'nullify(email)'     | * EXCEPT (email)
          *, sha256(email)              | 'sha256(email)'      | another column is named email
          id, email AS ID               | 'email AS ID'        | another column is named ID
          * EXCEPT (id), * EXCEPT (id)  | '* EXCEPT (id)'      | only once
          * EXCEPT (id, email, home, count(*), paid as agreed) | '* EXCEPT | leaves no column
          """)
  void refuses(String typed, String place, String remedy) {
    assertThatThrownBy(() -> select(typed))
        .isInstanceOf(Refusal.class)
        .hasMessageContainingAll(place, remedy);
  }

  @Test
  void aKeyThatIsTypedByMistakeIsNotShown() {
    assertThatThrownBy(() -> select("hmac_sha256(email, 'hush') AS h"))
        .hasMessageContaining("one column")
        .hasMessageNotContaining("hush");
    assertThatThrownBy(
            () -> MaskKey.find(Options.by(Caller.FLAG).with(MaskKey.OPTION, "hush"), null))
        .hasMessageContaining("not the key")
        .hasMessageNotContaining("hush");
  }

  @Test
  void theFingerprintOfAKeyIsTheOneThatReplicasHold() {
    assertThat(MaskKey.find(Options.by(Caller.FLAG), null))
        .isEqualTo(new MaskKey("ICEWAKE_MASK_KEY", "5a1c0835db781efe"));
    assertThatThrownBy(new MaskKey("OTHER_MASK_KEY", "5a1c0835db781efe")::newMac)
        .hasMessageContaining("another key on a worker");
  }

  private static Selection select(String typed) {
    return Selector.anew(SCHEMA, List.of(), Selection.ALL).select(ColumnList.OPTION.parse(typed));
  }

  private static String names(List<NestedField> fields, String prefix) {
    return fields.stream()
        .map(
            field ->
                prefix
                    + field.name()
                    + (field.type().isNestedType()
                        ? " " + names(field.type().asNestedType().fields(), field.name() + ".")
                        : ""))
        .collect(joining(" "));
  }
}
