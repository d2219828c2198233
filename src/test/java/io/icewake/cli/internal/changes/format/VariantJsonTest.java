package io.icewake.cli.internal.changes.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.variants.ShreddedObject;
import org.apache.iceberg.variants.ValueArray;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.Variants;
import org.junit.jupiter.api.Test;

class VariantJsonTest {
  @Test
  void spellsAlsoTheTypesThatFlinkLacks() {
    VariantMetadata metadata = Variants.metadata("list");
    ValueArray list = Variants.array();
    Stream.of(
            Variants.ofNull(),
            Variants.of(true),
            Variants.of((byte) 1),
            Variants.of(0.1f),
            Variants.of(new BigDecimal("1.50")),
            Variants.of("\"a"),
            Variants.ofIsoTime("01:02:03.000004"),
            Variants.ofIsoTimestampntzNanos("2024-01-02T03:04:05.000000006"),
            Variants.ofUUID(new UUID(1, 2)))
        .forEach(list::add);
    ShreddedObject object = Variants.object(metadata);
    object.put("list", list);

    assertThat(VariantJson.of(Variant.of(metadata, object)))
        .isEqualTo(
            "{'list':[null,true,1,0.1,1.50,'\\'a','01:02:03.000004','2024-01-02T03:04:05.000000006','00000000-0000-0001-0000-000000000002']}"
                .replace('\'', '"'));
  }
}
