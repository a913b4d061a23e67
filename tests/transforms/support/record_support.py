"""Records what real TF 1.15 gives. Arguments limit it to FAMILY, FAMILY:PREFIX, `files`, `inputs` or `programs`."""

import os
import subprocess
import sys
import tempfile


def record_files():
    import support_disk as files
    import tensorflow as tf
    from support_harness import DATA, describe, write_json

    results = {}
    with tempfile.TemporaryDirectory() as folder, tf.Graph().as_default(), tf.Session() as session:
        loss, step = files.checkpointed_model()
        session.run(tf.global_variables_initializer())
        for _ in range(3):
            session.run(step)
        tf.train.Saver().save(session, os.path.join(DATA, "trained"), write_meta_graph=False, write_state=False)
        results["resumed_losses"] = [float(session.run([loss, step])[0]) for _ in range(3)]
        results["checkpoint_files"] = files.checkpoint_files(folder, session)
        os.chdir(DATA)
        results["mnist"] = [describe(item) for item in files.mnist_batches(folder)]
    with tempfile.TemporaryDirectory() as folder, tf.Graph().as_default(), tf.Session() as session:
        results["events"] = files.events(folder, session.run(files.summaries()))
        variables = files.seeded_variables()
        session.run(tf.global_variables_initializer())
        results["seeded"] = [describe(item) for item in session.run(variables)]
    results["vocabulary"] = [files.vocabulary_results(processor) for processor in files.fitted_vocabularies()]
    files.fitted_vocabularies()[1].save(os.path.join(DATA, "vocabulary.pickle"))
    results.update(
        record_language_model(os.path.join(DATA, "language")), scipy=[record_scipy(False), record_scipy(True)]
    )
    write_json("files", results)


def record_language_model(path):
    import support_disk as files
    import tensorflow as tf
    from support_harness import describe, fixed_draws

    with tf.Graph().as_default(), fixed_draws(), tf.Session() as session:
        loss, updates = files.language_training()
        session.run(tf.global_variables_initializer())
        losses = []
        for step in range(6):
            if step == 3:
                tf.train.Saver().save(session, path, write_meta_graph=False, write_state=False)
            losses.append(float(session.run(loss)))
            for update in updates:
                session.run(update)
    with tf.Graph().as_default(), tf.Session() as session:
        logits = files.language_sampling()
        tf.train.Saver().restore(session, path)
        return {"language_losses": losses[3:], "language_logits": describe(session.run(logits))}


def record_scipy(constrained):
    import support_disk as files
    import tensorflow as tf
    from support_harness import describe

    with tf.Graph().as_default(), tf.Session() as session:
        optimizer, weights, loss = files.fitted_problem(constrained)
        session.run(tf.global_variables_initializer())
        losses = []
        optimizer.minimize(session, fetches=[loss], loss_callback=losses.append)
        return [describe(item) for item in [losses[:4], *session.run(weights)]]


def record_inputs():
    import support_inputs as inputs
    import tensorflow as tf
    from support_harness import write_json

    def run(pipeline):
        with tf.Graph().as_default(), tf.Session() as session:
            tf.set_random_seed(inputs.SEED)
            tensors, coordinator = pipeline(), tf.train.Coordinator()
            session.run([tf.global_variables_initializer(), tf.local_variables_initializer(), tf.tables_initializer()])
            threads = tf.train.start_queue_runners(session, coordinator)
            seen = inputs.until_the_end(lambda: session.run(tensors))
            coordinator.request_stop()
            coordinator.join(threads)
            return seen

    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        inputs.write_files()
        write_json("inputs", {name: run(pipeline) for name, pipeline in inputs.PIPELINES.items()})


def record_programs():
    import shutil

    import support_programs as programs
    from support_harness import DATA, fixed_draws, write_json

    results = {}
    for name, program in programs.SCENARIOS.items():
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            results[name] = programs.report(program)
    write_json("programs", results)
    with tempfile.TemporaryDirectory() as folder, fixed_draws():
        programs.classifier(folder).train(programs.batches(), steps=2)
        for ending in ("index", "data-00000-of-00001"):
            shutil.copy(os.path.join(folder, f"model.ckpt-2.{ending}"), os.path.join(DATA, f"estimator.{ending}"))


def record(wanted):
    from support_harness import families, read_json, run_old, write_json

    for family, scenarios in families().items():
        for start in (item.partition(":")[2] for item in wanted if item.startswith(f"{family}:")):
            old = read_json(family)
            write_json(
                family,
                {name: run_old(each) if name.startswith(start) else old.get(name) for name, each in scenarios.items()},
            )
        if family in wanted or not wanted:
            write_json(family, {name: run_old(scenario) for name, scenario in scenarios.items()})
    if "files" in wanted or not wanted:
        record_files()
    if "inputs" in wanted or not wanted:
        record_inputs()
    if "programs" in wanted or not wanted:
        record_programs()


if __name__ == "__main__":
    if sys.version_info[:2] == (3, 7):
        record(sys.argv[1:])
    else:
        sys.exit(subprocess.call([os.environ["TF1_PYTHON"], "-B", os.path.abspath(__file__), *sys.argv[1:]]))
