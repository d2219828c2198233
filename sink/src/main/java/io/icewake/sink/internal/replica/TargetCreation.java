package io.icewake.sink.internal.replica;

import io.icewake.sink.internal.kind.Layout;
import io.icewake.sink.internal.kind.Standing;
import io.icewake.sink.internal.table.TableHandle;
import io.icewake.source.internal.table.CatalogService;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.slf4j.LoggerFactory;

/**
 * Creates a missing target, unless another process is first.
 *
 * <p>A catalog numbers the columns of a new table afresh, each in its own way. So the table begins
 * with its columns alone, and the commit of its layout brings whatever names them by id.
 */
final class TargetCreation {
  private static final int FIRST_SCHEMA = 0;

  private TargetCreation() {}

  static void create(TableHandle target, Standing standing) {
    TableMetadata wanted = standing.wantedMetadata();
    Map<String, String> properties = new HashMap<>(standing.initialProperties());
    properties.put(TableProperties.FORMAT_VERSION, Integer.toString(wanted.formatVersion()));
    if (target.address().service() == CatalogService.S3_TABLES) {
      properties.remove(TableProperties.MAX_SNAPSHOT_AGE_MS);
    }
    try {
      if (standing.seed().filter(target::draft).isPresent()) {
        return;
      }
      // Without the identifier fields, whose ids Nessie does not renumber with the columns.
      target.address().create(new Schema(wanted.schema().columns()), properties);
    } catch (AlreadyExistsException | CommitFailedException e) {
      if (target.look().isEmpty()) {
        throw e;
      }
    }
  }

  /** Whether an empty target still lists its first schema, whose ids mean other columns by now. */
  static boolean hasMisnumberedSchema(TableMetadata target) {
    Schema first = target.schemasById().get(FIRST_SCHEMA);
    return target.currentSnapshot() == null
        && first != null
        && Layout.isCreated(target)
        && first.idToName().entrySet().stream()
            .anyMatch(
                field -> !field.getValue().equals(target.schema().findColumnName(field.getKey())));
  }

  /** Readers look up dropped columns in old schemas. No snapshot names this one, so it may stay. */
  static void dropMisnumberedSchema(TableOperations target, TableMetadata base) {
    TableMetadata.Builder without = TableMetadata.buildFrom(base);
    new MetadataUpdate.RemoveSchemas(Set.of(FIRST_SCHEMA)).applyTo(without);
    try {
      target.commit(base, without.build());
    } catch (RuntimeException e) {
      // Older REST servers do not know the update.
      LoggerFactory.getLogger(TargetCreation.class).debug("Cannot drop the first schema", e);
    }
  }
}
