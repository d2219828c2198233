package io.icewake.sink.random;

import static io.icewake.sink.internal.options.ReplicaOptions.EQUALITY_DELETES;
import static io.icewake.sink.internal.options.ReplicaOptions.FILE_FORMAT;
import static io.icewake.sink.internal.options.ReplicaOptions.FORMAT_VERSION;
import static io.icewake.sink.internal.options.ReplicaOptions.MODE;
import static io.icewake.sink.internal.options.ReplicaOptions.PARTITION_BY;
import static io.icewake.sink.internal.options.ReplicaOptions.PIN;
import static io.icewake.sink.internal.options.ReplicaOptions.READ_COMPACTIONS;

import io.icewake.sink.internal.options.Mode;
import io.icewake.sink.internal.options.ReplicaOptions.EqualityDeleteHandling;
import io.icewake.sink.random.Shape.Condition;
import io.icewake.sink.random.Shape.Item;
import io.icewake.source.internal.base.Caller;
import io.icewake.source.internal.base.Options;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types.NestedField;

/** A replica's options, and what they mean by field id, which the checks work out on their own. */
record Setup(Supplier<Options> builder, Shape shape) {
  private static final int ID = 1;
  private static final int TENANT = 2;
  private static final int REGION = 3;
  private static final int AMOUNT = 4;
  private static final int PRICE = 5;
  private static final int PLACE = 6;

  private static final Condition AT_LEAST_TEN =
      Condition.on(AMOUNT, ">= 10", name -> Expressions.greaterThanOrEqual(name, 10));

  /** The columns that options may name, whose loss would rightly stop the job. */
  static List<Integer> namedColumns(Schema schema) {
    return List.of(
        ID, TENANT, REGION, AMOUNT, PRICE, PLACE, inPlace(schema, 0), inPlace(schema, 1));
  }

  static Setup files(Random random, String pin) {
    EqualityDeleteHandling deletes =
        random.nextBoolean() ? EqualityDeleteHandling.KEEP : EqualityDeleteHandling.RESOLVE;
    Integer version = random.nextInt(3) == 0 ? 3 : null;
    return new Setup(
        () ->
            Options.by(Caller.FLAG)
                .with(MODE, Mode.FILES.toString())
                .with(EQUALITY_DELETES, deletes)
                .with(FORMAT_VERSION, version)
                .with(PIN, pin),
        Shape.WHOLE);
  }

  static Setup rows(Random random, String pin, Schema schema) {
    boolean narrow = random.nextInt(3) == 0;
    Shape shape =
        new Shape(
            narrow ? null : Set.of(),
            narrow ? Stream.of(ID, TENANT, REGION, PLACE).map(Item::plain).toList() : List.of(),
            random.nextInt(3) == 0 ? AT_LEAST_TEN : Condition.NONE);
    String partitionBy =
        switch (random.nextInt(5)) {
          case 0 -> schema.findColumnName(REGION);
          case 1 -> "bucket(3, " + schema.findColumnName(ID) + ")";
          case 2 -> schema.findColumnName(TENANT) + ", " + schema.findColumnName(REGION);
          default -> null;
        };
    FileFormat format = random.nextInt(3) == 0 ? FileFormat.AVRO : null;
    boolean neverSkip = random.nextInt(5) == 0;
    return new Setup(
        () ->
            shape
                .over(Options.by(Caller.FLAG), schema)
                .with(MODE, Mode.ROWS.toString())
                .with(PARTITION_BY, partitionBy)
                .with(FILE_FORMAT, format)
                .with(READ_COMPACTIONS, neverSkip)
                .with(PIN, pin),
        shape);
  }

  /** Any filter, choice, names, masks and partitioning. In rows mode the key survives them. */
  static Setup reshaped(Random random, String pin, Schema schema, Mode mode) {
    boolean star = random.nextBoolean();
    Set<Integer> except = new HashSet<>();
    List<Item> items = new ArrayList<>();
    int city = inPlace(schema, 0);
    List<Integer> columns =
        new ArrayList<>(
            List.of(ID, TENANT, REGION, AMOUNT, PRICE, random.nextInt(3) == 0 ? city : PLACE));
    Collections.shuffle(columns, random);
    for (int id : columns) {
      boolean isKey = mode == Mode.ROWS && id <= TENANT;
      String alias = "as_" + id;
      String hash = random.nextBoolean() ? "sha256" : "hmac_sha256";
      int draw = random.nextInt(isKey ? 7 : 9);
      if (draw < 3 && id != city) {
        items.addAll(star ? List.of() : List.of(Item.plain(id)));
        if (draw == 0 && id != PLACE) {
          items.add(new Item(id, hash, alias));
        }
        continue;
      }
      except.add(id);
      if (draw < 5) {
        items.add(new Item(id, null, alias));
      } else if (draw < 7 && id != PLACE) {
        items.add(new Item(id, hash, random.nextBoolean() ? alias : null));
      } else if (draw < 8 || items.isEmpty()) {
        items.add(new Item(id, "nullify", alias));
      }
    }
    Shape shape = new Shape(star ? except : null, items, condition(random, inPlace(schema, 1)));
    String partitionBy = partitioning(random, shape.columns(schema));
    Integer version = random.nextInt(3) == 0 ? 3 : null;
    return new Setup(
        () ->
            shape
                .over(Options.by(Caller.FLAG), schema)
                .with(MODE, mode.toString())
                .with(PARTITION_BY, partitionBy)
                .with(FILE_FORMAT, FileFormat.PARQUET)
                .with(FORMAT_VERSION, version)
                .with(PIN, pin),
        shape);
  }

  Options options() {
    return builder.get();
  }

  private static Condition condition(Random random, int zip) {
    Condition region = Condition.on(REGION, "!= 'b'", name -> Expressions.notEqual(name, "b"));
    return switch (random.nextInt(6)) {
      case 0 -> AT_LEAST_TEN;
      case 1 -> region;
      case 2 -> region.or(Condition.on(ID, "< 3", name -> Expressions.lessThan(name, 3)));
      case 3 -> Condition.on(zip, "> 5", name -> Expressions.greaterThan(name, 5));
      case 4 -> Condition.on(ID, "IN (1, 2, 3, 5, 8)", name -> Expressions.in(name, 1, 2, 3, 5, 8));
      default -> Condition.NONE;
    };
  }

  /** Null takes the source's. */
  private static String partitioning(Random random, List<NestedField> columns) {
    List<String> fields = new ArrayList<>();
    for (NestedField column : columns) {
      if (column.fieldId() <= AMOUNT && random.nextInt(4) == 0) {
        fields.add(
            List.of("%s", "bucket(2, %s)", "truncate(4, %s)")
                .get(random.nextInt(3))
                .formatted(column.name()));
      }
    }
    return fields.isEmpty() ? null : String.join(", ", fields);
  }

  /** The fields that the struct began with. */
  private static int inPlace(Schema schema, int index) {
    return schema.findType(PLACE).asStructType().fields().stream()
        .map(NestedField::fieldId)
        .sorted()
        .toList()
        .get(index);
  }
}
