package io.icewake.sink.internal.schedule;

import io.icewake.sink.internal.catalog.Placement;
import io.icewake.sink.internal.replica.Preview;
import io.icewake.sink.internal.replica.ReplicaListener;
import io.icewake.sink.internal.replica.Replicator;
import io.icewake.sink.internal.table.TableAddress;
import io.icewake.source.internal.base.Faults;
import io.icewake.source.internal.base.Hold;
import io.icewake.source.internal.base.Refusal;
import io.icewake.source.internal.store.Limits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * A look at every table before a job starts. It writes nothing, and keeps the catalogs open for the
 * job until it is closed.
 */
public final class Preflight implements AutoCloseable {
  private final List<ReplicationSpec> specs;
  private final boolean leavesStragglers;
  private final Limits limits;
  private final Hold catalogs;
  private final SchedulerThreads threads = new SchedulerThreads("icewake-check");
  private final Inquiry inquiry;
  private final List<Checked> checked = new ArrayList<>();
  private final List<TreePreview> trees = new ArrayList<>();
  private final List<TableFailure> failures = new ArrayList<>();

  /**
   * A table that can be replicated.
   *
   * @param renames those that a job would make in the target first
   * @param warning why the replica keeps another name than its source's
   */
  public record Checked(
      ReplicationSpec spec,
      TablePair tables,
      Preview preview,
      List<Placement.Rename> renames,
      @Nullable String warning) {}

  private record Question<T>(String name, CompletableFuture<T> answer) {}

  private Preflight(List<ReplicationSpec> specs, boolean leavesStragglers) {
    this.specs = List.copyOf(specs);
    this.leavesStragglers = leavesStragglers;
    this.inquiry = new Inquiry(threads, leavesStragglers);
    this.limits = JobLimits.of(specs);
    this.catalogs = Hold.all(specs.stream().map(spec -> spec.tables().hold()).toList());
  }

  /**
   * Throws what is wrong with the job as a whole, which includes a fault of its only table or
   * pattern. Tables that are slow to answer are left to the job.
   */
  public static Preflight of(List<ReplicationSpec> specs) {
    return new Preflight(specs, true).run();
  }

  /** The same for a dry run, which waits for every table. */
  public static Preflight ofAll(List<ReplicationSpec> specs) {
    return new Preflight(specs, false).run();
  }

  public List<ReplicationSpec> specs() {
    return specs;
  }

  public List<Checked> checked() {
    return Collections.unmodifiableList(checked);
  }

  /** Of the trees that a dry run or a run to the end takes. */
  public List<TreePreview> trees() {
    return Collections.unmodifiableList(trees);
  }

  /** The tables and views that cannot be replicated at the moment. */
  public List<TableFailure> failures() {
    return Collections.unmodifiableList(failures);
  }

  public boolean isOneTable() {
    return specs.size() == 1 && specs.get(0).tables() instanceof TableSelection.One;
  }

  /** Whether a job would do more than report the failures. */
  public boolean needsJob() {
    return specs.stream().anyMatch(spec -> !spec.once())
        || checked.stream()
            .anyMatch(table -> table.preview().pending() || !table.renames().isEmpty())
        || trees.stream().anyMatch(tree -> !tree.changes().isEmpty())
        || failures.stream()
            .anyMatch(failure -> Faults.classify(failure.cause()) != Faults.Kind.REFUSAL);
  }

  /** Does in place of a job that is not needed what it would do last. */
  public void sweep(JobListener listener) {
    SchedulerThreads sweepers = new SchedulerThreads("icewake-check");
    try {
      checked.stream()
          .map(
              table ->
                  Sweep.of(
                      replicator(table.spec(), table.tables(), sweepers), table.tables(), listener))
          .toList()
          .forEach(Faults::await);
    } finally {
      sweepers.stop(Duration.ZERO);
    }
  }

  public void throwFailures() {
    if (!failures.isEmpty()) {
      ExceptionUtils.rethrow(TableFailure.summary(failures, isOneTable()));
    }
  }

  @Override
  public void close() {
    catalogs.close();
  }

  private Preflight run() {
    try {
      check();
      if (isOneTable()) {
        throwFailures();
      }
      return this;
    } catch (Throwable failure) {
      close();
      throw failure;
    } finally {
      threads.stop(Duration.ZERO);
    }
  }

  private void check() {
    List<Optional<PatternRun>> patterns = specs.stream().map(this::pattern).toList();
    List<CompletableFuture<List<String>>> listings = new ArrayList<>();
    for (int i = 0; i < specs.size(); i++) {
      TableSelection tables = specs.get(i).tables();
      Optional<PatternRun> pattern = patterns.get(i);
      listings.add(
          inquiry.ask(
              specs.get(i),
              "listing " + tables.name(),
              () -> pattern.map(PatternRun::list).orElseGet(tables::list)));
    }
    inquiry.await(listings);
    long since = System.nanoTime();
    TargetClaims targets = new TargetClaims();
    List<Question<Checked>> checks = new ArrayList<>();
    List<Question<TreePreview>> previews = new ArrayList<>();
    for (int i = 0; i < specs.size(); i++) {
      ReplicationSpec spec = specs.get(i);
      PatternRun pattern = patterns.get(i).orElse(null);
      Optional<List<String>> listed = listed(spec, listings.get(i));
      for (String name : listed.orElse(List.of())) {
        TablePair pair;
        try {
          pair = pattern == null ? spec.tables().pair(name) : pattern.byName(name);
        } catch (Refusal refusal) {
          failures.add(new TableFailure(name, refusal));
          continue;
        }
        targets.claim(pair, pattern == null ? pair.target().name() : pattern.claimKey(name));
        checks.add(
            look(
                spec,
                pair.source().name(),
                () -> pattern == null ? check(spec, pair) : check(pattern, name, since)));
      }
      // A job that follows starts in any case, and tells what it finds.
      if (listed.isPresent()
          && pattern != null
          && pattern.isTree()
          && (spec.once() || !leavesStragglers)) {
        previews.add(look(spec, spec.tables().name(), () -> TreePreview.of(pattern)));
      }
    }
    inquiry.await(Stream.concat(checks.stream(), previews.stream()).map(Question::answer).toList());
    collect(checks, checked);
    collect(previews, trees);
    trees.forEach(tree -> failures.addAll(tree.failures()));
  }

  private Optional<PatternRun> pattern(ReplicationSpec spec) {
    return spec.tables() instanceof TableSelection.Matching matching
        ? Optional.of(new PatternRun(spec, matching, specs))
        : Optional.empty();
  }

  private Checked check(ReplicationSpec spec, TablePair pair) {
    return new Checked(spec, pair, replicator(spec, pair, threads).preview(), List.of(), null);
  }

  /** A replica that is up to date under its source's name needs no search. */
  private Checked check(PatternRun pattern, String listed, long since) {
    TablePair byName = pattern.byName(listed);
    Checked first = null;
    Refusal refused = null;
    try {
      first = check(pattern.spec(), byName);
      if (!first.preview().pending()) {
        return first;
      }
    } catch (Refusal refusal) {
      refused = refusal;
    }
    Placement placement = pattern.placements().plan(listed, since);
    TableAddress current = placement.current();
    if (current.name().equals(byName.target().name())
        && current.askedLocation().equals(byName.target().askedLocation())) {
      if (first == null) {
        throw Objects.requireNonNull(refused);
      }
      return first;
    }
    return new Checked(
        pattern.spec(),
        new TablePair(byName.source(), placement.target()),
        check(pattern.spec(), new TablePair(byName.source(), current)).preview(),
        placement.renames(),
        placement.warning());
  }

  private <T> Question<T> look(ReplicationSpec spec, String name, Supplier<T> question) {
    return new Question<>(name, inquiry.ask(spec, "looking at " + name, question));
  }

  private <T> void collect(List<Question<T>> questions, List<T> answers) {
    for (Question<T> question : questions) {
      try {
        Inquiry.close(question.answer);
        answers.add(question.answer.join());
      } catch (CompletionException e) {
        failures.add(new TableFailure(question.name, Faults.unwrapped(e)));
      }
    }
  }

  private Optional<List<String>> listed(
      ReplicationSpec spec, CompletableFuture<List<String>> listing) {
    try {
      Inquiry.close(listing);
      return Optional.of(Faults.await(listing));
    } catch (RuntimeException failure) {
      if (specs.size() == 1) {
        throw failure;
      }
      failures.add(new TableFailure(spec.tables().name(), failure));
      return Optional.empty();
    }
  }

  private Replicator replicator(ReplicationSpec spec, TablePair pair, Executor threads) {
    return new Replicator(
        pair.source(), pair.target(), spec.options(), new ReplicaListener() {}, threads, limits);
  }
}
