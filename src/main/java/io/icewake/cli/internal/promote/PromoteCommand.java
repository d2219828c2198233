package io.icewake.cli.internal.promote;

import io.icewake.cli.internal.config.ConfigFileFlag;
import io.icewake.cli.internal.replicas.ExcludeFlag;
import io.icewake.cli.internal.replicas.NamedReplicas;
import io.icewake.cli.internal.replicas.ReplicaLines;
import io.icewake.sink.internal.replica.Promoter;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.source.internal.base.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Fails over to replicas. */
@Command(
    name = "promote",
    description = {
      "Make a replica an ordinary table that takes writes. No source is read.",
      "Says how far its data goes, and stops the job that kept it. It can be repeated."
    },
    footerHeading = "%nExamples:%n",
    footer = {"  icewake promote dr.shop.orders", "  icewake promote 'dr.**' --dry-run"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class PromoteCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Mixin ConfigFileFlag configOption;

  @Parameters(
      paramLabel = "TARGET",
      description = "A replica's folder, catalog.namespace.table, or a pattern such as 'dr.**'.")
  String target;

  @Option(
      names = "--dry-run",
      description = "Say what each table would be promoted with, and write nothing.")
  boolean dryRun;

  @Mixin ExcludeFlag exclude;

  @Override
  public Integer call() throws IOException {
    NamedReplicas replicas = NamedReplicas.targets(configOption.load(), target, exclude.globs());
    return replicas.visit(new Lines(replicas.isOne()));
  }

  private final class Lines extends ReplicaLines {
    private final boolean isOne;

    Lines(boolean isOne) {
      super(spec.commandLine().getOut(), false);
      this.isOne = isOne;
    }

    @Override
    public int visit(NamedReplicas.Replica replica) {
      TableAddress table = replica.target();
      Optional<Promoter.Outcome> outcome =
          dryRun ? Promoter.preview(table) : Promoter.promote(table);
      if (outcome.isEmpty() && isOne) {
        throw new Refusal(
            "Cannot promote %s: it is no replica. Name the standby, not the primary", table.name());
      }
      if (outcome.isEmpty()) {
        return passOver(replica);
      }
      print(object(replica), List.of(line(table.name(), outcome.get())));
      return 0;
    }

    private String line(String table, Promoter.Outcome outcome) {
      String holding = describe(outcome.promotion().holding());
      if (!outcome.isNew()) {
        return "%s was promoted already, %s, with %s."
            .formatted(table, time(outcome.promotion().time()), holding);
      }
      return (dryRun ? "Dry run: %s would be promoted, with %s." : "Promoted %s, with %s.")
              .formatted(table, holding)
          + (outcome.wasChanged() ? " Something else has changed it since, and that stays." : "");
    }
  }
}
